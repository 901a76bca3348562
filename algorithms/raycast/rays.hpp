// The scan's rays in the form that the kernels take, and what is known of them in advance.
#pragma once

#include <span>
#include <vector>

#include "algorithms/raycast/march.hpp"
#include "algorithms/raycast/raycast.hpp"

namespace triptych::raycast {

// For float and double. Both are worked out in double.
template <class Real>
Scene<Real> make_scene(const Options& options);
template <class Real>
std::vector<RayFan<Real>> make_fans(const ct::Grid& grid, std::span<const ct::View> views);

// An upper bound.
double most_samples_per_ray(const Options& options);
// All that the scan takes, estimated from a lattice of its rays.
double count_samples(const Options& options);

// Whether in every view, reflecting in z = 0 turns each row's rays into those of the opposite row.
bool is_mirror_symmetric(const Options& options);
// For a mirror-symmetric scan: whether any ray may have z as its dominant axis.
bool has_steep_rays(const Options& options);

}  // namespace triptych::raycast
