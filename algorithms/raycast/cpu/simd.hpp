// A vector of samples along a ray at a time, in the widest instructions that the processor has.
#pragma once

#include "algorithms/raycast/cpu/volume.hpp"

namespace triptych::raycast {

// Both are an InnerSum. The volume needs a border of one voxel that repeats its faces, and fewer
// than 2^31 voxels in all.
double simd_sum_steps(const HostVolume& volume, const March<double>& march);
double simd_sum_slices(const HostVolume& volume, const March<double>& march);

}  // namespace triptych::raycast
