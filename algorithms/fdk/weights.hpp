// What a pixel is multiplied by before its row is filtered, and the filter itself.
#pragma once

#include <vector>

#include "algorithms/fdk/options.hpp"

namespace triptych::fdk {

// How the views cover the circle. Angles are radians.
class Coverage {
 public:
  explicit Coverage(const std::vector<double>& degrees);

  // Whether the largest gap between views exceeds 2.5 median gaps.
  [[nodiscard]] bool is_short() const { return short_; }
  // The widest further gap, if that too is so much wider than most. Otherwise 0.
  [[nodiscard]] double hole() const { return hole_; }
  // The sum of the views' gaps.
  [[nodiscard]] double arc() const { return arc_; }

  // The view's gap, times its share of a line that other views may see too: a half in a full scan,
  // and Parker's weight in a short one.
  [[nodiscard]] double weight(std::int64_t view, double fan_angle) const;

 private:
  bool short_ = false;
  double hole_ = 0;
  double arc_ = 0;
  std::vector<double> gaps_;
  std::vector<double> places_;  // from the start of the arc
};

// Between a column's rays and the central one.
double fan_angle(const Options& options, std::int64_t column);
// Of the angle between a pixel's ray and the central one.
double cosine_weight(const Options& options, std::int64_t column, std::int64_t row);

// The filter's kernel, per millimetre, between two pixels so many columns apart.
double filter_tap(const Options& options, std::int64_t distance);

}  // namespace triptych::fdk
