// Back-projection as a task for users' kernels. examples/starters/backproject/contract.txt
// describes it.
#pragma once

#include "algorithms/backproject/problem/task.hpp"

namespace triptych::backproject {

KernelContract kernel_contract();
KernelSignature kernel_signature(const Task& task);

}  // namespace triptych::backproject
