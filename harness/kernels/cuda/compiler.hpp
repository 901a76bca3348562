// What the launcher must know of how a .cu kernel is compiled.
#pragma once

#include "harness/kernels/run/launcher.hpp"

namespace triptych {

// Such a kernel must be linked with CUDA's device runtime.
inline bool launches_from_device(const Build& build) {
  return build.source->text().find("<<<") != std::string::npos;
}

// The folder of the toolkit that NVRTC comes from.
Path toolkit_libraries();

}  // namespace triptych
