// The integral through a PairedVolume, in the widest instructions that the processor has.
#pragma once

#include "algorithms/raycast/march.hpp"
#include "backends/extent.hpp"

namespace triptych::raycast {

double simd_integrate(const float* pairs, const Extent& texels, const March<double>& march);

}  // namespace triptych::raycast
