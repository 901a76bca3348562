#include "algorithms/backproject/reference.hpp"

#include "algorithms/backproject/sample.hpp"

namespace triptych::backproject {
namespace {

Spot spot_of(const ViewMatrix& matrix, Vec3d voxel) {
  return Spot(matrix.origin.as<double>() + voxel.x * matrix.per_x.as<double>() +
              voxel.y * matrix.per_y.as<double>() + voxel.z * matrix.per_z.as<double>());
}

}  // namespace

ElementCheck::Bounds reference_voxel(const Options& options, std::span<const float> views,
                                     std::int64_t voxel) {
  const Extent& size = options.volume;
  const Extent& detector = options.detector;
  const Vec3<std::int64_t> place{voxel % size.x, voxel / size.x % size.y, voxel / size.x / size.y};
  const double slack = rounding_in_pixels(detector);
  ElementCheck::Bounds sum;
  for (std::int64_t view = 0; view < std::ssize(options.matrices); ++view) {
    const Spot spot = spot_of(options.matrices[view], place.as<double>());
    if (!spot.is_on(detector, 0, slack)) continue;
    const auto pixel_at = [&](std::int64_t column, std::int64_t row) {
      return views[(view * detector.y + row) * detector.x + column];
    };
    const double value = Patch(spot, detector, pixel_at).linear() / (spot.t * spot.t);
    const bool is_surely_on = spot.is_on(detector, 0, -slack);
    sum.low += is_surely_on ? value : std::min(value, 0.0);
    sum.high += is_surely_on ? value : std::max(value, 0.0);
  }
  return sum;
}

}  // namespace triptych::backproject
