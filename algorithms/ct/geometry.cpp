#include "algorithms/ct/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "backends/error.hpp"

namespace triptych::ct {
namespace {

// Exact at multiples of 90°, so that rays along an axis really are.
double sin_degrees(double degrees) {
  const double angle = std::remainder(degrees, 360);
  const double folded = std::abs(angle) > 90 ? std::copysign(180, angle) - angle : angle;
  return std::sin(folded * std::numbers::pi / 180);
}

}  // namespace

Vec3d Grid::centre_mm(std::int64_t index) const {
  const Vec3<std::int64_t> voxel{index % size.x, index / size.x % size.y, index / size.x / size.y};
  return (voxel.as<double>() + Vec3d{0.5, 0.5, 0.5}) * voxel_mm - half_mm();
}

// Cramer's rule, for point − source = t · (corner − source + column · u + row · v).
Vec3d View::project(Vec3d point_mm, const Extent& detector) const {
  const Vec3d diagonal = static_cast<double>(detector.x) * u + static_cast<double>(detector.y) * v;
  const Vec3d to_corner = centre - 0.5 * diagonal - source;
  const Vec3d to_point = point_mm - source;
  const Vec3d volumes{dot(to_point, cross(v, to_corner)), dot(to_point, cross(to_corner, u)),
                      dot(to_point, cross(u, v))};
  return (1 / dot(to_corner, cross(u, v))) * volumes;
}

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

Layout layout_of(const Grid& grid) {
  return {.shape = {grid.size.z, grid.size.y, grid.size.x},
          .spacing = {grid.voxel_mm.z, grid.voxel_mm.y, grid.voxel_mm.x}};
}

Layout layout_of(const Scan& scan) {
  return {.shape = {std::ssize(scan.views), scan.detector.y, scan.detector.x},
          .spacing = {1, length(scan.views.front().v), length(scan.views.front().u)}};
}

double degrees_of(const View& view) {
  return std::atan2(view.source.x, -view.source.y) * 180 / std::numbers::pi;
}

Orbit fit_orbit(const Scan& scan) {
  const View& first = scan.views.front();
  const View axes = Orbit{.sod = 1, .pixel_u = 1}.view_at(degrees_of(first));
  const Orbit orbit{.sod = dot(first.source, axes.source),
                    .sdd = dot(first.source - first.centre, axes.source),
                    .pixel_u = dot(first.u, axes.u),
                    .pixel_v = first.v.z,
                    .offset_u = dot(first.centre, axes.u),
                    .offset_v = first.centre.z};
  const double slack_mm = std::min(length(first.u), length(first.v)) / 50;
  for (const View& view : scan.views) {
    const View ideal = orbit.view_at(degrees_of(view));
    const double shift_mm = length(view.source - ideal.source) + length(view.centre - ideal.centre);
    const double turn_mm = length(view.u - ideal.u) * static_cast<double>(scan.detector.x) / 2 +
                           length(view.v - ideal.v) * static_cast<double>(scan.detector.y) / 2;
    if (orbit.sod > 0 && orbit.sdd > 0 && shift_mm + turn_mm <= slack_mm) continue;
    throw bad_input("view " + std::to_string(&view - &first + 1) +
                    " is not on a circular orbit about z with an upright detector");
  }
  return orbit;
}

bool has_opposite_halves(const Scan& scan, const Grid& grid) {
  const auto gap = [](Vec3d a, Vec3d b) { return length(a * Vec3d{-1, -1, 1} - b); };
  const auto are_opposite = [&](const View& a, const View& b) {
    const double edges = static_cast<double>(scan.detector.x) * gap(a.u, b.u) +
                         static_cast<double>(scan.detector.y) * gap(a.v, b.v);
    return gap(a.source, b.source) + gap(a.centre, b.centre) + edges <=
           1e-5 * smallest(grid.voxel_mm);
  };
  const auto middle = scan.views.begin() + std::ssize(scan.views) / 2;
  return std::equal(scan.views.begin(), middle, middle, scan.views.end(), are_opposite);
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
