#include "algorithms/raycast/reference.hpp"

#include <algorithm>
#include <cmath>

#include "algorithms/raycast/march.hpp"

namespace triptych::raycast {
namespace {

// Voxel i has its centre at i.
Vec3d to_voxels(const ct::Grid& grid, Vec3d point_mm) {
  return point_mm / grid.voxel_mm + 0.5 * (grid.sides() - Vec3d{1, 1, 1});
}

// Trilinear, and clamped to the edge voxels.
double value_at(const ct::Grid& grid, std::span<const float> volume, Vec3d point_mm) {
  const Vec3d point = to_voxels(grid, point_mm);
  double value = 0;
  for (int corner = 0; corner < 8; ++corner) {
    double weight = 1;
    double index = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const double voxel = std::floor(point[axis]) + ((corner >> axis) & 1);
      const double side = grid.sides()[axis];
      weight *= 1 - std::abs(point[axis] - voxel);
      index = index * side + std::clamp(voxel, 0.0, side - 1);
    }
    value += weight * volume[static_cast<std::size_t>(index)];
  }
  return value;
}

double sum_steps(const Options& options, std::span<const float> volume, const ct::Segment& chord) {
  const double chord_mm = chord.length_mm();
  double sum = 0;
  for (int step = 0; step * options.step_mm() < chord_mm; ++step) {
    const double from_mm = step * options.step_mm();
    const double to_mm = std::min(from_mm + options.step_mm(), chord_mm);
    const Vec3d midpoint = chord.at((from_mm + to_mm) / 2 / chord_mm);
    sum += value_at(options.grid, volume, midpoint) * (to_mm - from_mm);
  }
  return sum;
}

// Each voxel plane stands for the slab of one voxel around it, as far as the chord runs in that.
double sum_slices(const ct::Grid& grid, std::span<const float> volume, const ct::Segment& chord) {
  const int axis = dominant_axis((chord.end - chord.start) / grid.voxel_mm);
  const double start = to_voxels(grid, chord.start)[axis];
  const double end = to_voxels(grid, chord.end)[axis];
  const double low = std::min(start, end);
  const double high = std::max(start, end);
  double sum = 0;
  for (int plane = 0; plane < grid.sides()[axis]; ++plane) {
    const double overlap = std::min(plane + 0.5, high) - std::max(plane - 0.5, low);
    if (overlap <= 0) continue;
    const Vec3d crossing = chord.at((plane - start) / (end - start));
    sum += value_at(grid, volume, crossing) * chord.length_mm() * overlap / (high - low);
  }
  return sum;
}

}  // namespace

double reference_integral(const Options& options, std::span<const float> volume,
                          const ct::Segment& ray) {
  const ct::Interval inside = ct::clip(ray, options.grid);
  if (inside.span() == 0) return 0;
  const ct::Segment chord{ray.at(inside.from), ray.at(inside.to)};
  if (options.sampling == Sampling::slices) return sum_slices(options.grid, volume, chord);
  return sum_steps(options, volume, chord);
}

}  // namespace triptych::raycast
