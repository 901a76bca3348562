// A kernel file, set up for one problem.
#pragma once

#include "algorithms/common/variant.hpp"
#include "harness/kernels/run/launcher.hpp"

namespace triptych {

// `textures` names the inputs that the kernel takes as such.
std::unique_ptr<Job> make_kernel_job(Device& device, const Build& build,
                                     const KernelSignature& signature,
                                     const std::vector<std::string>& textures);

}  // namespace triptych
