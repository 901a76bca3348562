// The normal equations, solved on the host.
#pragma once

#include "algorithms/grappa/kernels.hpp"

namespace triptych::grappa {

// From the slice's system, which it overwrites, to its weights.
void solve_on_host(const Slice& slice, double regularization);

}  // namespace triptych::grappa
