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

// An ellipsoid in a grid, stored as the map from millimetres that turns it into the unit ball.
class Body {
 public:
  Body(const Ellipsoid& ellipsoid, const Grid& grid) : density_(ellipsoid.density) {
    const double sine = std::sin(ellipsoid.turn_degrees * std::numbers::pi / 180);
    const double cosine = std::cos(ellipsoid.turn_degrees * std::numbers::pi / 180);
    to_x_ = (1 / ellipsoid.radii.x) * Vec3d{cosine, sine, 0} / grid.half_mm();
    to_y_ = (1 / ellipsoid.radii.y) * Vec3d{-sine, cosine, 0} / grid.half_mm();
    to_z_ = (1 / ellipsoid.radii.z) * Vec3d{0, 0, 1} / grid.half_mm();
    centre_mm_ = ellipsoid.centre * grid.half_mm();
  }

  [[nodiscard]] double density() const { return density_; }
  [[nodiscard]] bool contains(Vec3d point_mm) const { return length(to_ball(point_mm)) < 1; }

  [[nodiscard]] Interval intersect(const Segment& ray) const {
    const Vec3d start = to_ball(ray.start);
    const Vec3d direction = to_ball(ray.end) - start;
    const Vec3d moment = cross(start, direction);
    const double pace = dot(direction, direction);
    if (dot(moment, moment) >= pace) return {};

    const double nearest_t = -dot(start, direction) / pace;
    const double half_span = std::sqrt(pace - dot(moment, moment)) / pace;
    return {std::max(0.0, nearest_t - half_span), std::min(1.0, nearest_t + half_span)};
  }

 private:
  [[nodiscard]] Vec3d to_ball(Vec3d point_mm) const {
    const Vec3d offset = point_mm - centre_mm_;
    return {dot(to_x_, offset), dot(to_y_, offset), dot(to_z_, offset)};
  }

  double density_;
  Vec3d centre_mm_;
  Vec3d to_x_;
  Vec3d to_y_;
  Vec3d to_z_;
};

using Bodies = std::vector<Body>;

Bodies bodies_in(const Grid& grid) {
  Bodies bodies;
  for (const Ellipsoid& ellipsoid : kEllipsoids) bodies.emplace_back(ellipsoid, grid);
  return bodies;
}

// The skull encloses all the rest.
double integrate(const Bodies& bodies, const Grid& grid, const Segment& ray) {
  double sum = kTextureHeight / 2 * clip(ray, grid).span();
  if (bodies.front().intersect(ray).span() > 0) {
    for (const Body& body : bodies) sum += body.density() * body.intersect(ray).span();
  }
  return sum * ray.length_mm();
}

// From one x face to the other, through the centres of a row of voxels.
Segment row_segment(const Grid& grid, std::int64_t row) {
  const Vec3<std::int64_t> first_voxel{0, row % grid.size.y, row / grid.size.y};
  const Vec3d start = (first_voxel.as<double>() + Vec3d{0, 0.5, 0.5}) * grid.voxel_mm;
  return {start - grid.half_mm(), start - grid.half_mm() + Vec3d{2 * grid.half_mm().x, 0, 0}};
}

void add_bodies(const Bodies& bodies, const Segment& segment, std::span<float> voxels) {
  const auto side = static_cast<double>(voxels.size());
  for (const Body& body : bodies) {
    const Interval inside = body.intersect(segment);
    const std::int64_t end = std::llround(inside.to * side);
    for (std::int64_t x = std::llround(inside.from * side); x < end; ++x) {
      voxels[x] += static_cast<float>(body.density());
    }
  }
}

}  // namespace

Array make_phantom(const Grid& grid, std::uint64_t seed) {
  const Extent size = grid.size;
  const Bodies bodies = bodies_in(grid);
  Array volume(layout_of(grid));
#pragma omp parallel for
  for (std::int64_t row = 0; row < size.y * size.z; ++row) {
    const std::span<float> voxels = volume.values().subspan(row * size.x, size.x);
    for (std::int64_t x = 0; x < size.x; ++x) {
      voxels[x] = static_cast<float>(kTextureHeight * random_fraction(seed, row * size.x + x));
    }
    add_bodies(bodies, row_segment(grid, row), voxels);
  }
  return volume;
}

Array make_phantom_scan(const Grid& grid, const Scan& scan, std::uint64_t seed) {
  const Bodies bodies = bodies_in(grid);
  const double noise = kTextureHeight * smallest(grid.voxel_mm);
  Array projections(layout_of(scan));
#pragma omp parallel for schedule(dynamic)
  for (std::int64_t first = 0; first < scan.ray_count(); first += scan.detector.x) {
    const View& view = scan.views[first / scan.detector.count()];
    Segment ray = scan.ray(first);
    for (std::int64_t pixel = first; pixel < first + scan.detector.x; ++pixel) {
      const double exact = integrate(bodies, grid, ray);
      projections.values()[pixel] =
          static_cast<float>(exact + noise * (random_fraction(seed, pixel) - 0.5));
      ray.end = ray.end + view.u;
      if (view.beam == Beam::parallel) ray.start = ray.start + view.u;
    }
  }
  return projections;
}

double phantom_integral(const Grid& grid, const Segment& ray) {
  return integrate(bodies_in(grid), grid, ray);
}

std::optional<double> phantom_density(const Grid& grid, Vec3d point_mm) {
  const Bodies bodies = bodies_in(grid);
  if (!bodies.front().contains(point_mm)) return std::nullopt;
  double density = kTextureHeight / 2;
  for (const Body& body : bodies) density += body.contains(point_mm) ? body.density() : 0;
  return density;
}

}  // namespace triptych::ct
