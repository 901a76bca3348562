// A quick and wide alignment of a sample of the particles, on shrunken images. It shows their
// contrast, their scale and how far off centre they lie.
#pragma once

#include <vector>

#include "algorithms/align/pose.hpp"
#include "algorithms/common/inputs.hpp"

namespace triptych::align {

// How the references are made to look like the particles.
struct ReferenceFit {
  double scale = 1;  // a reference's pixel over a particle's
  float sign = 1;
  double first_zero = 0;  // of a CTF to undo in the particles, in cycles across them; 0 for none
};

// The gain in score of one set of matches over another, particle by particle.
class Gains {
 public:
  static constexpr std::size_t kMinTested = 8;

  Gains(const std::vector<Match>& matches, const std::vector<Match>& rivals);

  [[nodiscard]] double mean() const;
  // Whether the mean is above 0 by more than chance would put it. With fewer than kMinTested
  // particles, it is enough that none loses.
  [[nodiscard]] bool is_significant() const;
  // Significant, and not a tie.
  [[nodiscard]] bool is_a_win() const { return mean() > 0 && is_significant(); }
  // Whether the particle gains more than any other loses, and not far less than most gain. Noise
  // gains as often as it loses.
  [[nodiscard]] bool is_clear(std::size_t particle) const;

 private:
  std::vector<double> gains_;
};

class Survey {
 public:
  Survey(const Settings& settings, const Inputs& files, const Array& references);

  // Matches the sample's first `most` particles. Shifts are in the particles' own pixels.
  [[nodiscard]] std::vector<Match> matches(ReferenceFit fit, std::int64_t most = INT64_MAX) const;
  // The uncertainty of a centre that the survey finds, in the particles' own pixels.
  [[nodiscard]] double precision() const { return 0.5 / shrink_; }

 private:
  double shrink_;
  Extent size_;  // of a shrunken particle
  bool mirror_;
  Array references_;
  Array particles_;
};

}  // namespace triptych::align
