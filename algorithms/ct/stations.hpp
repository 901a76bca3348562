// Where a scan's views stand around the circle. Angles are radians.
#pragma once

#include <vector>

namespace triptych::ct {

// The views at one angle.
struct Station {
  double angle = 0;
  double gap_after = 0;
  std::vector<std::size_t> views;
};

// In rising order of angle, from the one after the largest gap on.
std::vector<Station> stations_of(const std::vector<double>& degrees);

// A gap that is wider than this is no part of the scan's even spacing: 2.5 median gaps.
double widest_even_gap(const std::vector<Station>& stations);

}  // namespace triptych::ct
