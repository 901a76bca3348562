// Facts about this build. cmake/build_info.cmake generates the function.
#pragma once

namespace triptych {

struct BuildInfo {
  const char* version;
  const char* commit;  // empty outside a git checkout
  const char* cxx_compiler;
  const char* cuda_compiler;   // empty in a build without CUDA
  const char* kernel_version;  // changes with the algorithms, the backends and their compilers
};

BuildInfo build_info();

}  // namespace triptych
