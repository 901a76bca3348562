// The tuned CPU kernels, in the widest vectors that the processor has.
#pragma once

#include "algorithms/motion/kernels.hpp"
#include "algorithms/motion/options.hpp"

namespace triptych::motion {

// Every thread of a parallel region calls it, and they share the work. False, with nothing done,
// for a kernel that gains nothing.
bool run_in_simd(const kernels::Any& kernel, const Operands& in, Arithmetic arithmetic);

}  // namespace triptych::motion
