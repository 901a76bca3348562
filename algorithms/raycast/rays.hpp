// The scan's rays in the form that the kernels take, and what is known of them in advance.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "algorithms/raycast/march.hpp"
#include "algorithms/raycast/raycast.hpp"

namespace triptych::raycast {

inline constexpr std::int64_t kFanBytes = sizeof(RayFan<float>);

// Both templates exist for float and double, and compute in double.
template <class Real>
Scene<Real> make_scene(const Options& options);
template <class Real>
std::vector<RayFan<Real>> make_fans(const ct::Grid& grid, std::span<const ct::View> views);

// An upper bound.
double max_samples_per_ray(const Options& options);
// The scan's total number of samples, estimated from a lattice of its rays.
double count_samples(const Options& options);

// Whether in every view, reflecting in z = 0 turns each row's rays into those of the opposite row.
bool is_mirror_symmetric(const Options& options);
// Whether every sample lies in a plane of constant x or y, and the planes are so alike in width
// that padding wastes little.
bool suits_planes(const Options& options);
inline bool suits_mirrored_planes(const Options& options) {
  return suits_planes(options) && is_mirror_symmetric(options);
}
inline bool suits_opposed_planes(const Options& options) {
  return suits_planes(options) && ct::has_opposite_halves(options.scan, options.grid);
}

// The number of slices that the rays below z = 0 reach.
inline std::int64_t lower_half_depth(const Extent& size) {
  return size.z / 2 + 2;
}

// The extent of a texture whose layers are the planes of constant x, and then of constant y.
inline Extent planes_extent(const Extent& size) {
  return {std::max(size.x, size.y), size.z, size.x + size.y};
}
inline Extent mirrored_planes_extent(const Extent& size) {
  return planes_extent({size.x, size.y, lower_half_depth(size)});
}

}  // namespace triptych::raycast
