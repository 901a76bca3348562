// The tuned CPU kernels, in the widest vectors that the processor has.
#pragma once

#include "algorithms/motion/kernels.hpp"
#include "algorithms/motion/options.hpp"

namespace triptych::motion {

// Every thread of a parallel region must call this, and they share the work. Returns false and does
// nothing for a kernel that has no SIMD version.
bool run_in_simd(const kernels::Any& kernel, const Operands& in, Arithmetic arithmetic);

}  // namespace triptych::motion
