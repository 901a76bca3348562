#include "algorithms/fdk/padding.hpp"

#include <algorithm>

namespace triptych::fdk {
namespace {

// Signed, so that it rises towards the last column.
double distance_at(const ct::View& view, const Extent& detector, std::int64_t column) {
  const ct::Reach reach(view, detector);
  const double distance_mm = distance_from_axis(view.ray(ct::from_centre(column, detector.x), 0));
  return reach.last_mm >= reach.first_mm ? distance_mm : -distance_mm;
}

// How many columns beyond one end are within the radius. `outwards` is −1 or 1.
std::int64_t columns_within(const Options& options, int outwards, double radius_mm) {
  const ct::View view = options.view(0);
  const std::int64_t end = outwards < 0 ? 0 : options.detector.x - 1;
  std::int64_t count = 0;
  for (; count < 3 * options.detector.x; ++count) {
    const double next_mm = distance_at(view, options.detector, end + outwards * (count + 1));
    if (outwards * next_mm > radius_mm * (1 + 1e-9)) break;
  }
  return count;
}

}  // namespace

bool is_shifted(const Options& options) {
  const auto columns = static_cast<double>(options.detector.x);
  const double axis = options.view(0).spot({}, options.detector).x;
  return std::abs(axis - columns / 2) >= std::max(columns / 100, 1.0);
}

Padding padding_of(const Options& options) {
  const ct::Reach reach(options.view(0), options.detector);
  const double symmetric_mm = is_shifted(options) ? reach.far_mm() : 0;
  const double radius_mm = std::max(symmetric_mm, options.beyond_sides.radius_mm);
  if (radius_mm == 0) return {};
  return {columns_within(options, -1, radius_mm), columns_within(options, 1, radius_mm)};
}

ct::Scan padded_scan(const Options& options) {
  const Padding padding = padding_of(options);
  const double shift = static_cast<double>(padding.after - padding.before) / 2;
  ct::Scan scan = options.scan();
  scan.detector.x += padding.before + padding.after;
  for (ct::View& view : scan.views) view.centre = view.centre + shift * view.u;
  return scan;
}

std::vector<float> make_falloff(const Options& options) {
  const Padding padding = padding_of(options);
  const ct::View view = options.view(0);
  const double curvature = 4 * std::pow(options.beyond_sides.density, 2);
  const auto square_at = [&](std::int64_t column) {
    return std::pow(distance_at(view, options.detector, column), 2);
  };
  std::vector<float> falloff;
  for (std::int64_t column = -padding.before; column < options.detector.x + padding.after;
       ++column) {
    const std::int64_t edge = std::clamp<std::int64_t>(column, 0, options.detector.x - 1);
    const double fall = curvature * (square_at(column) - square_at(edge));
    falloff.push_back(column != edge && curvature == 0 ? INFINITY : static_cast<float>(fall));
  }
  return falloff;
}

}  // namespace triptych::fdk
