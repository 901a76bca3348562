// The three-dimensional Shepp-Logan head, stretched to fill a grid, and its exact projections.
#pragma once

#include <cstdint>
#include <optional>

#include "algorithms/ct/geometry.hpp"
#include "backends/array.hpp"

namespace triptych::ct {

// Sampled at the voxels' centres. A faint seeded texture keeps every kernel from running on zeros.
Array make_phantom(const Grid& grid, std::uint64_t seed);

// Its exact projections, with noise that is as faint as one voxel's texture.
Array make_phantom_scan(const Grid& grid, const Scan& scan, std::uint64_t seed);

// Both are of the ellipsoids themselves, with the texture at its mean.
double phantom_integral(const Grid& grid, const Segment& ray);
// Nothing outside the head.
std::optional<double> phantom_density(const Grid& grid, Vec3d point_mm);

// The quality figure: the root mean square difference from the phantom's exact values, as a share
// of theirs.
inline constexpr const char* kPhantomError = "phantom_error";

}  // namespace triptych::ct
