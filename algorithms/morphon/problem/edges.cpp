#include "algorithms/morphon/problem/edges.hpp"

#include <cmath>

namespace triptych::morphon {
namespace {

// The means over blocks of two pixels a side.
template <class Lookup>
Image<Vec3d> block_means(const Extent& size, const Lookup& value) {
  const Extent blocks{ceil_div(size.x, 2), ceil_div(size.y, 2), ceil_div(size.z, 2)};
  return {blocks, [&](std::int64_t block) {
            return interpolate(size, 2.0 * place_of(block, blocks) + Vec3d{0.5, 0.5, 0.5}, value);
          }};
}

// Of the fixed image as x, the warped one as y, and both their masks as z. The noise is subdued by
// blocks of 8 voxels or of 16 pixels.
Image<Vec3d> smoothed_pair(const Pair& pair, const FieldView& field) {
  const Extent& size = field.size;
  const GridMap same_grid{.size = size};
  const auto values_at = [&](std::int64_t pixel) {
    double known = same_grid.covers(place_of(pixel, size) + field[pixel]) ? 1 : 0;
    if (!pair.masks.empty())
      known *= pair.fixed_mask()[pixel] * field.warp(pair.moving_mask(), pixel);
    return Vec3d{pair.fixed->values()[pixel], field.warp(pair.moving->values(), pixel), known};
  };
  Image<Vec3d> means = block_means(size, values_at);
  if (smallest(place_of(size.count() - 1, size)) > 0) return means;
  return block_means(means.size(), [&](std::int64_t block) { return means[block]; });
}

}  // namespace

double opposed_share(const Pair& pair, const FieldView& field) {
  const Image<Vec3d> means = smoothed_pair(pair, field);
  double opposed = 0;
  double all = 0;
#pragma omp parallel for reduction(+ : opposed, all)
  for (std::int64_t block = 0; block < means.size().count(); ++block) {
    const Vec3d place = place_of(block, means.size());
    Vec3d fixed;  // the two gradients
    Vec3d warped;
    double known = 1;
    for (const Vec3d& axis : kAxes) {
      const Vec3d ahead = means.pixel(place + axis);
      const Vec3d behind = means.pixel(place - axis);
      fixed = fixed + (ahead.x - behind.x) * axis;
      warped = warped + (ahead.y - behind.y) * axis;
      known = std::min({known, ahead.z, behind.z});
    }
    const double strength = length(fixed) * length(warped);
    if (known < 0.99 || strength == 0) continue;
    const double cosine = dot(fixed, warped) / strength;
    // Edges that cross, as those of noise do, say nothing of the contrast.
    const double weight = strength * std::pow(cosine, 4);
    all += weight;
    if (cosine < 0) opposed += weight;
  }
  return all > 0 ? opposed / all : 0;
}

}  // namespace triptych::morphon
