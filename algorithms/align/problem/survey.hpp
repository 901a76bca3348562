// A quick and wide alignment of a sample of the particles, on shrunken images. It shows their
// contrast, their scale and how far off centre they lie.
#pragma once

#include <vector>

#include "algorithms/align/pose.hpp"
#include "algorithms/common/inputs.hpp"

namespace triptych::align {

// How the references are made to look like the particles.
struct Likeness {
  double scale = 1;  // a reference's pixel over a particle's
  float sign = 1;
  double first_zero = 0;  // of a CTF to undo in the particles, in cycles across them; 0 for none
};

// What one likeness gains over another, particle by particle.
class Gains {
 public:
  static constexpr std::size_t kMinTested = 8;

  Gains(const std::vector<Match>& matches, const std::vector<Match>& rivals);

  [[nodiscard]] double mean() const;
  // Whether the mean is above 0 by more than chance would put it. Fewer particles than kMinTested
  // are taken at their word.
  [[nodiscard]] bool is_significant() const;
  // The same, and no tie.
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

  // Of the sample's first particles, or of all. Shifts are in the particles' own pixels.
  [[nodiscard]] std::vector<Match> matches(Likeness likeness, std::int64_t most = INT64_MAX) const;
  // How far a centre that it finds may be off, in those pixels.
  [[nodiscard]] double precision() const { return 0.5 / shrink_; }

 private:
  double shrink_;
  Extent size_;  // of a shrunken particle
  bool mirror_;
  Array references_;
  Array particles_;
};

}  // namespace triptych::align
