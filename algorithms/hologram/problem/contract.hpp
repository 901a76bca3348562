// SR as a task for users' kernels. examples/starters/hologram/contract.txt describes it.
#pragma once

#include "algorithms/contract.hpp"
#include "algorithms/hologram/problem/task.hpp"

namespace triptych::hologram {

KernelContract kernel_contract();
KernelSignature kernel_signature(const Task& task);

}  // namespace triptych::hologram
