// The three-dimensional Shepp-Logan head, stretched to fill a grid, and its exact projections.
#pragma once

#include <cstdint>

#include "algorithms/ct/geometry.hpp"
#include "backends/array.hpp"

namespace triptych::ct {

// Sampled at the voxels' centres. A faint seeded texture keeps every kernel from running on zeros.
Array make_phantom(const Grid& grid, std::uint64_t seed);

// The integral through the ellipsoids themselves, with the texture at its mean.
double phantom_integral(const Grid& grid, const Segment& ray);

}  // namespace triptych::ct
