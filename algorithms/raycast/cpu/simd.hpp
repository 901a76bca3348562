// The integral along a ray, in the widest instructions that the processor has.
#pragma once

#include "algorithms/raycast/march.hpp"
#include "backends/extent.hpp"

namespace triptych::raycast {

// Through a PairedVolume.
double simd_integrate(const float* pairs, const Extent& texels, const March<double>& march);
// Through a volume as it is, which is slower. It has under 2^31 voxels, and a finite value follows
// them.
double simd_integrate_in_place(const float* voxels, const Extent& size, const March<double>& march);

}  // namespace triptych::raycast
