// The three-dimensional Shepp-Logan head, stretched to fill a grid, and its exact projections.
#pragma once

#include <cstdint>
#include <optional>

#include "algorithms/ct/geometry.hpp"
#include "backends/array.hpp"

namespace triptych::ct {

// Sampled at the voxels' centres. A faint seeded texture keeps every kernel from running on zeros.
Array make_phantom(const Grid& grid, std::uint64_t seed);

// The phantom's exact projections, with noise that is as faint as one voxel's texture.
Array make_phantom_scan(const Grid& grid, const Scan& scan, std::uint64_t seed);

// Both functions are analytic: they use the ellipsoids themselves, and the texture's mean.
double phantom_integral(const Grid& grid, const Segment& ray);
// Empty outside the head.
std::optional<double> phantom_density(const Grid& grid, Vec3d point_mm);

// The quality figure: the RMS difference from the phantom's exact values, over their RMS.
inline constexpr const char* kPhantomError = "phantom_error";

}  // namespace triptych::ct
