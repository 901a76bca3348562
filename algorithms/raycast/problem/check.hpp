// Compares projections with the reference: all their rays where there are few, or else a sample.
//
// The error is the largest difference, relative to the largest reference value (or to the integral
// through one voxel of the largest density, if that is more).
#pragma once

#include <memory>
#include <span>

#include "algorithms/raycast/raycast.hpp"

namespace triptych::raycast {

// float32 places a sample to 2^-24 of the volume's side, which is 2^-12 voxels in a side of 4096.
inline constexpr double kFloatTolerance = 0x1p-12;
// Texture units round their weights to 8 fractional bits, which is 2^-9 at most on each axis.
inline constexpr double kTextureTolerance = 3 * 0x1p-9;
// float16 keeps 11 bits, of the stored value and again of the filtered one.
inline constexpr double kHalfTolerance = kTextureTolerance + 2 * 0x1p-11;

enum class Subject : std::uint8_t { phantom, unknown };

std::unique_ptr<Check> make_check(const Options& options, std::span<const float> volume,
                                  Subject subject, std::uint64_t seed);

}  // namespace triptych::raycast
