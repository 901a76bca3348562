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

// How far apart two views' rays may be. A parallel beam's direction acts across the whole field.
double mismatch_mm(const View& a, const View& b, const Extent& detector) {
  const auto columns = static_cast<double>(detector.x);
  const auto rows = static_cast<double>(detector.y);
  const double lever = a.beam == Beam::cone ? 1 : columns * length(a.u) / length(a.source);
  return lever * length(a.source - b.source) + length(a.centre - b.centre) +
         (columns * length(a.u - b.u) + rows * length(a.v - b.v)) / 2;
}

}  // namespace

Vec3d Grid::centre_mm(std::int64_t index) const {
  const Vec3<std::int64_t> voxel{index % size.x, index / size.x % size.y, index / size.x / size.y};
  return (voxel.as<double>() + Vec3d{0.5, 0.5, 0.5}) * voxel_mm - half_mm();
}

Segment View::ray(double columns, double rows) const {
  const Vec3d pixel = centre + columns * u + rows * v;
  if (beam == Beam::cone) return {source, pixel};
  constexpr double kReachInPixels = 0x1p24;
  const Vec3d upstream = (kReachInPixels * length(u) / length(source)) * source;
  return {pixel + upstream, pixel - upstream};
}

// Cramer's rule, for point − source = t · (corner − source + column · u + row · v), or in a
// parallel beam for point − corner = column · u + row · v + any multiple of the source.
Vec3d View::project(Vec3d point_mm, const Extent& detector) const {
  const Vec3d diagonal = static_cast<double>(detector.x) * u + static_cast<double>(detector.y) * v;
  if (beam == Beam::parallel) {
    const Vec3d from_corner = point_mm - centre + 0.5 * diagonal;
    const double volume = dot(u, cross(v, source));
    return {dot(from_corner, cross(v, source)) / volume,
            dot(from_corner, cross(source, u)) / volume, 1};
  }
  const Vec3d to_corner = centre - 0.5 * diagonal - source;
  const Vec3d to_point = point_mm - source;
  const Vec3d volumes{dot(to_point, cross(v, to_corner)), dot(to_point, cross(to_corner, u)),
                      dot(to_point, cross(u, v))};
  return (1 / dot(to_corner, cross(u, v))) * volumes;
}

Vec3d View::spot(Vec3d point_mm, const Extent& detector) const {
  const Vec3d projected = project(point_mm, detector);
  return {projected.x / projected.z, projected.y / projected.z, projected.z};
}

double distance_from_axis(const Segment& ray) {
  const Vec3d direction = ray.end - ray.start;
  return cross(ray.start, direction).z / std::hypot(direction.x, direction.y);
}

double height_at_axis(const Segment& ray) {
  const Vec3d level = (ray.end - ray.start) * Vec3d{1, 1, 0};
  return dot(level, level) > 0 ? ray.at(-dot(ray.start, level) / dot(level, level)).z : 0;
}

Interval rows_reached(std::span<const View> views, const Extent& detector, Vec3d half_mm,
                      Vec3d centre_mm) {
  Interval rows{INFINITY, -INFINITY};
  for (int corner = 0; corner < 8; ++corner) {
    const auto sign = [&](int axis) { return ((corner >> axis) & 1) == 0 ? -1.0 : 1.0; };
    const Vec3d point = centre_mm + Vec3d{sign(0), sign(1), sign(2)} * half_mm;
    for (const View& view : views) {
      const Vec3d spot = view.spot(point, detector);
      if (spot.z <= 0) return {-INFINITY, INFINITY};
      rows = {std::min(rows.from, spot.y), std::max(rows.to, spot.y)};
    }
  }
  return rows;
}

Segment Scan::ray(std::int64_t index) const {
  const View& view = views[index / (detector.x * detector.y)];
  const std::int64_t column = index % detector.x;
  const std::int64_t row = index / detector.x % detector.y;
  return view.ray(from_centre(column, detector.x), from_centre(row, detector.y));
}

View Orbit::view_at(double degrees) const {
  const double sine = sin_degrees(degrees);
  const double cosine = sin_degrees(degrees + 90);
  const Vec3d to_source{sine, -cosine, 0};
  const Vec3d along_u{cosine, sine, 0};
  const Vec3d along_v{0, 0, 1};
  const bool cone = beam == Beam::cone;
  return {.source = (cone ? sod : 1) * to_source,
          .centre = (cone ? sod - sdd : 0) * to_source + offset_u * along_u + offset_v * along_v,
          .u = pixel_u * along_u,
          .v = pixel_v * along_v,
          .beam = beam};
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

std::vector<double> degrees_of(const Scan& scan) {
  std::vector<double> degrees;
  for (const View& view : scan.views) degrees.push_back(degrees_of(view));
  return degrees;
}

std::vector<std::int64_t> evenly_spread(std::int64_t count, std::int64_t max_count) {
  std::vector<std::int64_t> indices(std::min(count, max_count));
  for (std::int64_t i = 0; i < std::ssize(indices); ++i) {
    indices[i] = (2 * i + 1) * count / (2 * std::ssize(indices));
  }
  return indices;
}

Orbit orbit_through(const View& view) {
  const View axes = Orbit{.sod = 1, .pixel_u = 1}.view_at(degrees_of(view));
  return {.sod = dot(view.source, axes.source),
          .sdd = dot(view.source - view.centre, axes.source),
          .pixel_u = dot(view.u, axes.u),
          .pixel_v = view.v.z,
          .offset_u = dot(view.centre, axes.u),
          .offset_v = view.centre.z,
          .beam = view.beam};
}

bool lies_on(const Scan& scan, const Orbit& orbit) {
  const double slack_mm = std::min(std::abs(orbit.pixel_u), std::abs(orbit.pixel_v)) / 50;
  return std::ranges::all_of(scan.views, [&](const View& view) {
    const View ideal = orbit.view_at(degrees_of(view));
    return mismatch_mm(view, ideal, scan.detector) <= slack_mm;
  });
}

bool has_opposite_halves(const Scan& scan, const Grid& grid) {
  const auto are_opposite = [&](const View& a, const View& b) {
    const Vec3d turn{-1, -1, 1};
    const View turned{a.source * turn, a.centre * turn, a.u * turn, a.v * turn, a.beam};
    return mismatch_mm(turned, b, scan.detector) <= 1e-5 * smallest(grid.voxel_mm);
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
