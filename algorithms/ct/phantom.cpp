#include "algorithms/ct/phantom.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "algorithms/random.hpp"

namespace triptych::ct {
namespace {

constexpr double kTextureHeight = 0.02;

// In a volume that spans −1 to 1.
struct Ellipsoid {
  double density;
  Vec3d radii;
  Vec3d centre;
  double turn_degrees;  // about z
};

// With Toft's densities, which give the inner structures a visible contrast.
constexpr std::array<Ellipsoid, 10> kEllipsoids{{
    {1.0, {0.69, 0.92, 0.81}, {0, 0, 0}, 0},
    {-0.8, {0.6624, 0.874, 0.78}, {0, -0.0184, 0}, 0},
    {-0.2, {0.11, 0.31, 0.22}, {0.22, 0, 0}, -18},
    {-0.2, {0.16, 0.41, 0.28}, {-0.22, 0, 0}, 18},
    {0.1, {0.21, 0.25, 0.41}, {0, 0.35, -0.15}, 0},
    {0.1, {0.046, 0.046, 0.05}, {0, 0.1, 0.25}, 0},
    {0.1, {0.046, 0.046, 0.05}, {0, -0.1, 0.25}, 0},
    {0.1, {0.046, 0.023, 0.05}, {-0.08, -0.605, 0}, 0},
    {0.1, {0.023, 0.023, 0.02}, {0, -0.606, 0}, 0},
    {0.1, {0.023, 0.046, 0.02}, {0.06, -0.605, 0}, 0},
}};

// The part of `ray` inside the ellipsoid, found where that is the unit ball.
Interval intersect(const Ellipsoid& ellipsoid, const Grid& grid, const Segment& ray) {
  const double sine = std::sin(ellipsoid.turn_degrees * std::numbers::pi / 180);
  const double cosine = std::cos(ellipsoid.turn_degrees * std::numbers::pi / 180);
  const auto to_ball = [&](Vec3d point_mm) {
    const Vec3d p = point_mm / grid.half_mm() - ellipsoid.centre;
    return Vec3d{cosine * p.x + sine * p.y, cosine * p.y - sine * p.x, p.z} / ellipsoid.radii;
  };
  const Vec3d start = to_ball(ray.start);
  const Vec3d direction = to_ball(ray.end) - start;

  const double nearest_t = -dot(start, direction) / dot(direction, direction);
  const Vec3d nearest = start + nearest_t * direction;
  if (dot(nearest, nearest) >= 1) return {};
  const double half_span = std::sqrt(1 - dot(nearest, nearest)) / length(direction);
  return {std::max(0.0, nearest_t - half_span), std::min(1.0, nearest_t + half_span)};
}

// From one x face to the other, through the centres of a row of voxels.
Segment row_segment(const Grid& grid, std::int64_t row) {
  const Vec3<std::int64_t> first_voxel{0, row % grid.size.y, row / grid.size.y};
  const Vec3d start = (first_voxel.as<double>() + Vec3d{0, 0.5, 0.5}) * grid.voxel_mm;
  return {start - grid.half_mm(), start - grid.half_mm() + Vec3d{2 * grid.half_mm().x, 0, 0}};
}

void add_ellipsoids(const Grid& grid, const Segment& segment, std::span<float> voxels) {
  const auto first_voxel_past = [&](double t) { return std::llround(t * grid.sides().x); };
  for (const Ellipsoid& ellipsoid : kEllipsoids) {
    const Interval inside = intersect(ellipsoid, grid, segment);
    const std::int64_t end = first_voxel_past(inside.to);
    for (std::int64_t x = first_voxel_past(inside.from); x < end; ++x) {
      voxels[x] += static_cast<float>(ellipsoid.density);
    }
  }
}

}  // namespace

Array make_phantom(const Grid& grid, std::uint64_t seed) {
  const Extent size = grid.size;
  Array volume({.shape = {size.z, size.y, size.x},
                .spacing = {grid.voxel_mm.z, grid.voxel_mm.y, grid.voxel_mm.x}});
#pragma omp parallel for
  for (std::int64_t row = 0; row < size.y * size.z; ++row) {
    const std::span<float> voxels = volume.values().subspan(row * size.x, size.x);
    for (std::int64_t x = 0; x < size.x; ++x) {
      voxels[x] = static_cast<float>(kTextureHeight * random_fraction(seed, row * size.x + x));
    }
    add_ellipsoids(grid, row_segment(grid, row), voxels);
  }
  return volume;
}

double phantom_integral(const Grid& grid, const Segment& ray) {
  double sum = kTextureHeight / 2 * clip(ray, grid).span();
  for (const Ellipsoid& ellipsoid : kEllipsoids) {
    sum += ellipsoid.density * intersect(ellipsoid, grid, ray).span();
  }
  return sum * ray.length_mm();
}

}  // namespace triptych::ct
