// Ray casting as a task for users' kernels. examples/starters/raycast/contract.txt describes it.
#pragma once

#include "algorithms/raycast/raycast.hpp"

namespace triptych::raycast {

KernelContract kernel_contract();
KernelSignature kernel_signature(const Options& options);

}  // namespace triptych::raycast
