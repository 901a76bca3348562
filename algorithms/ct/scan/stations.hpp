// Where a scan's views stand around the circle. Angles are radians.
#pragma once

#include <numbers>
#include <vector>

namespace triptych::ct {

// The widest gap for which the views on either side may stand in: 10°.
inline constexpr double kMaxBridgedGap = std::numbers::pi / 18;

// The views at one angle, give or take an encoder's jitter.
struct Station {
  double angle = 0;
  double gap_after = 0;
  std::vector<std::size_t> views;
};

// In rising order of angle, from the one after the largest gap on.
std::vector<Station> stations_of(const std::vector<double>& degrees);

// A gap that is wider than this is no part of the scan's even spacing: 2.5 median gaps.
double widest_even_gap(const std::vector<Station>& stations);

// Whether no gap is wider than that, or than `bridged`.
bool is_whole_turn(const std::vector<Station>& stations, double bridged = 0);

}  // namespace triptych::ct
