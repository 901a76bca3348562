// A scan's views, grouped by their angle around the circle. Angles are radians.
#pragma once

#include <numbers>
#include <vector>

namespace triptych::ct {

// The widest gap that the views on either side may fill in: 10°.
inline constexpr double kMaxBridgedGap = std::numbers::pi / 18;

// The views at one angle, give or take an encoder's jitter.
struct AngleGroup {
  double angle = 0;
  double gap_after = 0;
  std::vector<std::size_t> views;
};

// Groups in rising order of angle, starting after the largest gap.
std::vector<AngleGroup> group_by_angle(const std::vector<double>& degrees);

// The widest gap that still counts as even spacing: 2.5 times the median gap.
double widest_even_gap(const std::vector<AngleGroup>& groups);

// Whether no gap exceeds both widest_even_gap() and `bridged`.
bool is_whole_turn(const std::vector<AngleGroup>& groups, double bridged = 0);

}  // namespace triptych::ct
