// An orbit measures many lines twice, once from either end. The two values agree only if the axis,
// the angles and the direction of turning are right, which is how those are found and checked.
#pragma once

#include <optional>
#include <vector>

#include "algorithms/ct/scan/sinogram.hpp"
#include "algorithms/ct/scan/stations.hpp"

namespace triptych::ct {

// Statistics of the pairs of conjugate rays, whose values should agree.
struct Disagreement {
  double mean_square = 0;  // of their differences, less each view's mean difference
  double variance = 0;     // of the values themselves, within a view
  double pairs = 0;
};

// The axis of rotation, in columns from the centre of the first column.
struct Axis {
  double column = 0;
  double uncertainty = 0;
};

class ConjugateRays {
 public:
  // `fan_per_column` is the pixel's width over `sdd`, and 0 for a parallel beam.
  ConjugateRays(const std::vector<double>& degrees, double fan_per_column);

  [[nodiscard]] bool is_whole_turn() const { return whole_turn_; }

  // The disagreement if the axis is at column `axis`, rounded to the nearest half. Empty if too few
  // lines are measured twice.
  [[nodiscard]] std::optional<Disagreement> disagreement(const Sinogram& sinogram,
                                                         double axis) const;
  // The axis for which conjugate rays agree best, or nothing if they agree for none.
  [[nodiscard]] std::optional<Axis> find_axis(const Sinogram& sinogram) const;

 private:
  // Linear interpolation between two views, or slight extrapolation beyond them.
  struct Blend {
    std::int64_t view;
    std::int64_t next_view;
    double share_of_next;

    [[nodiscard]] double of(const Sinogram& sinogram, std::int64_t column, std::int64_t band) const;
  };

  [[nodiscard]] std::optional<Blend> blend_at(double angle) const;
  [[nodiscard]] std::vector<double> trial_angles(std::int64_t columns) const;
  [[nodiscard]] std::vector<double> delays(std::int64_t columns) const;
  // Adds the pairs that start at one angle. A mirror is twice an axis, and `totals` has a sum for
  // each from the first on.
  void sum_pairs(const Sinogram& sinogram, double angle, std::span<const double> delays,
                 std::int64_t first_mirror, std::span<Disagreement> totals) const;
  // For `count` axes, half a column apart.
  [[nodiscard]] std::vector<std::optional<Disagreement>> disagreements(const Sinogram& sinogram,
                                                                       double first_axis,
                                                                       std::size_t count) const;
  [[nodiscard]] std::optional<Axis> best_between(const Sinogram& sinogram, double from,
                                                 double to) const;
  [[nodiscard]] std::optional<Axis> find_in_halved(const Sinogram& sinogram) const;

  std::vector<AngleGroup> groups_;  // For a whole turn, the first is repeated at the end.
  bool whole_turn_;
  double fan_per_column_;
  double first_angle_;
  double last_angle_;
};

}  // namespace triptych::ct
