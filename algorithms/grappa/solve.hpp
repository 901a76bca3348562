// The normal equations, solved on the host.
#pragma once

#include "algorithms/grappa/kernels.hpp"

namespace triptych::grappa {

// Solves the slice's system for its weights, and overwrites the system.
void solve_on_host(const Slice& slice, double regularization);

}  // namespace triptych::grappa
