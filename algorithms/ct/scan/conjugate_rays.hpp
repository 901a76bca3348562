// An orbit measures many lines twice, once from either end. The two values agree only if the axis,
// the angles and the direction of turning are right, which is how those are found and checked.
#pragma once

#include <optional>
#include <vector>

#include "algorithms/ct/scan/sinogram.hpp"
#include "algorithms/ct/scan/stations.hpp"

namespace triptych::ct {

// Of the pairs of values that should agree.
struct Disagreement {
  double mean_square = 0;  // of their differences, less each view's mean difference
  double variance = 0;     // of the values themselves, within a view
  double pairs = 0;
};

// In columns, counted from the middle of the first.
struct Axis {
  double column = 0;
  double uncertainty = 0;
};

class ConjugateRays {
 public:
  // `fan_per_column` is the pixel's width over `sdd`, and 0 for a parallel beam.
  ConjugateRays(const std::vector<double>& degrees, double fan_per_column);

  [[nodiscard]] bool is_whole_turn() const { return whole_turn_; }

  // If the axis is at that column, counted from the middle of the first, to the nearest half.
  // Nothing where too few lines are measured twice.
  [[nodiscard]] std::optional<Disagreement> disagreement(const Sinogram& sinogram,
                                                         double axis) const;
  // The column about which they agree best, or nothing if they agree about none.
  [[nodiscard]] std::optional<Axis> find_axis(const Sinogram& sinogram) const;

 private:
  // Between two views, or a little beyond them.
  struct Blend {
    std::int64_t view;
    std::int64_t next_view;
    double share_of_next;

    [[nodiscard]] double of(const Sinogram& sinogram, std::int64_t column, std::int64_t band) const;
  };

  [[nodiscard]] std::optional<Blend> blend_at(double angle) const;
  [[nodiscard]] std::vector<double> trial_angles(std::int64_t columns) const;
  [[nodiscard]] std::optional<Axis> best_between(const Sinogram& sinogram, double from,
                                                 double to) const;
  [[nodiscard]] std::optional<Axis> find_in_halved(const Sinogram& sinogram) const;

  std::vector<Station> stations_;  // of a whole circle, with the first again at the end
  bool whole_turn_;
  double fan_per_column_;
  double first_angle_;
  double last_angle_;
};

}  // namespace triptych::ct
