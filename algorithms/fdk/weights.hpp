// What a pixel is multiplied by before its row is filtered, and the filter itself.
#pragma once

#include <vector>

#include "algorithms/fdk/options.hpp"

namespace triptych::fdk {

// How the views cover the circle. Angles are radians.
class Coverage {
 public:
  explicit Coverage(const std::vector<double>& degrees);

  // Whether the largest gap between views exceeds both 2.5 median gaps and ct::kMaxBridgedGap. Off
  // the source's plane, Parker's weights would err more than bridging a narrower gap does.
  [[nodiscard]] bool is_short() const { return short_; }
  // The second-widest gap, if it also exceeds 2.5 median gaps. Otherwise 0.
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

// Columns are those of the padded detector.
class Weights {
 public:
  explicit Weights(const Options& options);

  [[nodiscard]] const ct::Scan& scan() const { return scan_; }
  [[nodiscard]] const Coverage& coverage() const { return coverage_; }

  // A weight for each column. Times the back-projector's 1 / t², it gives FDK's distance weight.
  [[nodiscard]] std::vector<double> of_view(std::int64_t view) const;
  // For each column, in all views: the cosine of the angle between the pixel's ray and the
  // direction to the axis, times the redundancy weight of a shifted detector.
  [[nodiscard]] std::vector<double> of_row(std::int64_t row) const;

 private:
  ct::Scan scan_;
  Coverage coverage_;
  ct::View measured_view_;
  Extent measured_detector_;
  bool shares_lines_;  // whether both sides of a shifted detector measure the same lines
};

// The angle between a ray and the direction to the axis, in the xy plane.
double fan_angle(const ct::View& view, double columns_from_centre);

// The filter's kernel, per millimetre of the detector, at a distance in columns.
double filter_tap(const Options& options, std::int64_t distance);

}  // namespace triptych::fdk
