#include "algorithms/fdk/options.hpp"

#include <algorithm>
#include <cmath>

namespace triptych::fdk {

ct::View Options::view(std::int64_t index) const {
  return calibrated_views.empty() ? orbit.view_at(degrees[index]) : calibrated_views[index];
}

ct::Scan Options::scan() const {
  ct::Scan scan{.detector = detector};
  for (std::int64_t index = 0; index < view_count(); ++index) scan.views.push_back(view(index));
  return scan;
}

bool Options::is_shifted() const {
  const auto columns = static_cast<double>(detector.x);
  const double axis = view(0).spot({}, detector).x;
  return std::abs(axis - columns / 2) >= std::max(columns / 100, 1.0);
}

bool Options::is_half_fan() const {
  const ct::EdgeDistances reach(view(0), detector);
  return is_shifted() && reach.near_mm() < reach.far_mm() / 2;
}

ct::Padding Options::padding() const {
  const double symmetric_mm = is_shifted() ? ct::EdgeDistances(view(0), detector).far_mm() : 0;
  return padding_within(view(0), detector, std::max(symmetric_mm, beyond_sides.radius_mm));
}

std::vector<float> Options::falloff() const {
  return make_falloff(view(0), detector, padding(), beyond_sides);
}

}  // namespace triptych::fdk
