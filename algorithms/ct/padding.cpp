#include "algorithms/ct/padding.hpp"

#include <algorithm>

#include "algorithms/ct/scan/on_device.hpp"
#include "backends/device.hpp"
#include "backends/support/storage.hpp"

namespace triptych::ct {
namespace {

// Signed, so that it rises towards the last column.
double distance_at(const View& view, const Extent& detector, std::int64_t column) {
  const EdgeDistances reach(view, detector);
  const double distance_mm = distance_from_axis(view.ray(from_centre(column, detector.x), 0));
  return reach.last_mm >= reach.first_mm ? distance_mm : -distance_mm;
}

}  // namespace

Padding padding_within(const View& view, const Extent& detector, double radius_mm) {
  const auto count_from = [&](std::int64_t end, int outwards) {
    std::int64_t count = 0;
    for (; count < 4 * detector.x; ++count) {
      const double next_mm = distance_at(view, detector, end + outwards * (count + 1));
      if (outwards * next_mm > radius_mm * (1 + 1e-9)) break;
    }
    return count;
  };
  if (radius_mm == 0) return {};
  return {count_from(0, -1), count_from(detector.x - 1, 1)};
}

Scan padded(Scan scan, const Padding& padding) {
  const double shift = static_cast<double>(padding.after - padding.before) / 2;
  scan.detector.x += padding.before + padding.after;
  for (View& view : scan.views) view.centre = view.centre + shift * view.u;
  return scan;
}

std::vector<float> make_falloff(const View& view, const Extent& detector, const Padding& padding,
                                const Cylinder& beyond_sides) {
  const double curvature = 4 * std::pow(beyond_sides.density, 2);
  const auto square_at = [&](std::int64_t column) {
    return std::pow(distance_at(view, detector, column), 2);
  };
  std::vector<float> falloff;
  for (std::int64_t column = -padding.before; column < detector.x + padding.after; ++column) {
    const std::int64_t edge = std::clamp<std::int64_t>(column, 0, detector.x - 1);
    const double fall = curvature * (square_at(column) - square_at(edge));
    falloff.push_back(column != edge && curvature == 0 ? INFINITY : static_cast<float>(fall));
  }
  return falloff;
}

ViewSource pad_views(const Strips& views, const Extent& detector, const Padding& padding,
                     std::span<const float> falloff) {
  if constexpr (kBuiltWithCuda) {
    if (views.values.memory() == Memory::cuda)
      return pad_views_on_device(views, detector, padding, falloff);
  }
  const std::int64_t measured = views.length / detector.y;
  const std::int64_t pixels = detector.count();
  const Storage<float> all(views.count * pixels, Memory::host);
#pragma omp parallel for
  for (std::int64_t row = 0; row < views.count * detector.y; ++row) {
    const auto source = views[row / detector.y].subspan(row % detector.y * measured, measured);
    float* const target = all.data() + row * detector.x;
    pad_row(source, padding, falloff,
            [&](std::int64_t column, float value) { target[column] = value; });
  }
  return [all, pixels](std::int64_t view) { return all.view().subspan(view * pixels, pixels); };
}

}  // namespace triptych::ct
