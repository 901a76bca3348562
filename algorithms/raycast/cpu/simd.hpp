// The integral along a ray, in the widest instructions that the processor has.
#pragma once

#include "algorithms/raycast/march.hpp"
#include "backends/extent.hpp"

namespace triptych::raycast {

// Integrates through a PairedVolume.
double simd_integrate(const float* pairs, const Extent& texels, const March<double>& march);
// Integrates through a volume that is not repacked, which is slower. The volume must have under
// 2^31 voxels, followed by one finite value.
double simd_integrate_in_place(const float* voxels, const Extent& size, const March<double>& march);

}  // namespace triptych::raycast
