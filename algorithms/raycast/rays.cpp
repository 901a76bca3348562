#include "algorithms/raycast/rays.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace triptych::raycast {
namespace {

// A fan whose source is so far away that its rays are parallel to within rounding.
template <class Real>
RayFan<Real> make_parallel_fan(const ct::Grid& grid, const ct::View& view) {
  const double distance = 0x1p40 * length(view.u);
  const Vec3d direction = (-1 / length(view.source)) * view.source;
  const auto in_voxels = [&](Vec3d mm) { return (mm / grid.voxel_mm).as<Real>(); };
  return {.anchor = in_voxels(view.centre - dot(view.centre, direction) * direction),
          .source_t = static_cast<Real>(-distance),
          .direction = in_voxels(direction),
          .detector_t = static_cast<Real>(distance),
          .per_column = in_voxels((1 / distance) * view.u),
          .per_row = in_voxels((1 / distance) * view.v)};
}

template <class Real>
RayFan<Real> make_fan(const ct::Grid& grid, const ct::View& view) {
  if (view.beam == ct::Beam::parallel) return make_parallel_fan<Real>(grid, view);
  const double distance = length(view.centre - view.source);
  const Vec3d direction = (1 / distance) * (view.centre - view.source);
  const double source_t = dot(view.source, direction);
  const auto in_voxels = [&](Vec3d mm) { return (mm / grid.voxel_mm).as<Real>(); };
  return {.anchor = in_voxels(view.source - source_t * direction),
          .source_t = static_cast<Real>(source_t),
          .direction = in_voxels(direction),
          .detector_t = static_cast<Real>(source_t + distance),
          .per_column = in_voxels((1 / distance) * view.u),
          .per_row = in_voxels((1 / distance) * view.v)};
}

// Whether any ray may have z as its dominant axis.
bool has_steep_rays(const Options& options) {
  const auto half_width = static_cast<double>(options.scan.detector.x) / 2;
  const auto half_height = static_cast<double>(options.scan.detector.y) / 2;
  const Vec3d level{1, 1, 0};
  return std::ranges::any_of(options.scan.views, [&](const ct::View& view) {
    const RayFan<double> fan = make_fan<double>(options.grid, view);
    const double max_rise = std::abs(fan.direction.z) + half_width * std::abs(fan.per_column.z) +
                            half_height * std::abs(fan.per_row.z);
    // No ray of the middle row advances less in the xy plane than the one at right angles to that
    // row, and at least 1/√2 of any advance is along x or y.
    const Vec3d row = level * fan.per_column;
    const double min_advance = length(cross(level * fan.direction, row)) / length(row) -
                               half_height * length(level * fan.per_row);
    return !(max_rise <= min_advance / std::numbers::sqrt2);
  });
}

}  // namespace

template <class Real>
Scene<Real> make_scene(const Options& options) {
  return {.half_size = (0.5 * options.grid.sides()).as<Real>(),
          .voxel_mm = options.grid.voxel_mm.as<Real>(),
          .step_mm = static_cast<Real>(options.sampling == Sampling::steps ? options.step_mm() : 0),
          .columns = static_cast<int>(options.scan.detector.x),
          .rows = static_cast<int>(options.scan.detector.y)};
}

template <class Real>
std::vector<RayFan<Real>> make_fans(const ct::Grid& grid, std::span<const ct::View> views) {
  std::vector<RayFan<Real>> fans;
  for (const ct::View& view : views) fans.push_back(make_fan<Real>(grid, view));
  return fans;
}

template Scene<float> make_scene(const Options&);
template Scene<double> make_scene(const Options&);
template std::vector<RayFan<float>> make_fans(const ct::Grid&, std::span<const ct::View>);
template std::vector<RayFan<double>> make_fans(const ct::Grid&, std::span<const ct::View>);

double max_samples_per_ray(const Options& options) {
  const Vec3d sides = options.grid.sides();
  if (options.sampling == Sampling::slices) return std::max({sides.x, sides.y, sides.z}) + 2;
  return 2 * length(options.grid.half_mm()) / options.step_mm() + 2;
}

double count_samples(const Options& options) {
  const Scene<double> scene = make_scene<double>(options);
  const std::vector<std::int64_t> columns = ct::evenly_spread(scene.columns, 32);
  const std::vector<std::int64_t> rows = ct::evenly_spread(scene.rows, 32);
  double samples = 0;
  double rays = 0;
  for (const std::int64_t view : ct::evenly_spread(std::ssize(options.scan.views), 31)) {
    const RayFan<double> fan = make_fan<double>(options.grid, options.scan.views[view]);
    for (const std::int64_t row : rows) {
      for (const std::int64_t column : columns) {
        const auto march = plan_march(scene, fan, static_cast<int>(column), static_cast<int>(row));
        samples += march.last_index + 1;
        ++rays;
      }
    }
  }
  return samples / rays * static_cast<double>(options.scan.ray_count());
}

bool is_mirror_symmetric(const Options& options) {
  const auto columns = static_cast<double>(options.scan.detector.x);
  const auto rows = static_cast<double>(options.scan.detector.y);
  const double slack_mm = 1e-6 * smallest(options.grid.voxel_mm);  // for rounding in a file
  return std::ranges::all_of(options.scan.views, [&](const ct::View& view) {
    const double off_plane = std::abs(view.source.z) + std::abs(view.centre.z);
    const double tilt = columns * std::abs(view.u.z) + rows * std::hypot(view.v.x, view.v.y);
    return off_plane + tilt <= slack_mm;
  });
}

bool suits_planes(const Options& options) {
  const Extent& size = options.grid.size;
  const bool squarish = std::max(size.x, size.y) <= 2 * std::min(size.x, size.y);
  return squarish && options.sampling == Sampling::slices && !has_steep_rays(options);
}

}  // namespace triptych::raycast
