#include "algorithms/ct/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace triptych::ct {
namespace {

// Exact at multiples of 90°, so that rays along an axis really are.
double sin_degrees(double degrees) {
  const double angle = std::remainder(degrees, 360);
  const double folded = std::abs(angle) > 90 ? std::copysign(180, angle) - angle : angle;
  return std::sin(folded * std::numbers::pi / 180);
}

}  // namespace

Segment Scan::ray(std::int64_t index) const {
  const View& view = views[index / (detector.x * detector.y)];
  const std::int64_t column = index % detector.x;
  const std::int64_t row = index / detector.x % detector.y;
  const double u = static_cast<double>(2 * column - (detector.x - 1)) / 2;
  const double v = static_cast<double>(2 * row - (detector.y - 1)) / 2;
  return {view.source, view.centre + u * view.u + v * view.v};
}

View Orbit::view_at(double degrees) const {
  const double sine = sin_degrees(degrees);
  const double cosine = sin_degrees(degrees + 90);
  const Vec3d to_source{sine, -cosine, 0};
  const Vec3d along_u{cosine, sine, 0};
  const Vec3d along_v{0, 0, 1};
  return {.source = sod * to_source,
          .centre = (sod - sdd) * to_source + offset_u * along_u + offset_v * along_v,
          .u = pixel_u * along_u,
          .v = pixel_v * along_v};
}

Interval clip(const Segment& ray, const Grid& grid) {
  const Vec3d direction = ray.end - ray.start;
  Interval inside{0, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const double half = grid.half_mm()[axis];
    if (direction[axis] == 0) {
      if (std::abs(ray.start[axis]) > half) return {};
      continue;
    }
    const double low = (-half - ray.start[axis]) / direction[axis];
    const double high = (half - ray.start[axis]) / direction[axis];
    inside.from = std::max(inside.from, std::min(low, high));
    inside.to = std::min(inside.to, std::max(low, high));
  }
  return inside;
}

}  // namespace triptych::ct
