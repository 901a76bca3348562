// Compiled kernels, loaded through the driver's own interface. The runtime has none for that before
// CUDA 12.8.
#pragma once

#include <cuda.h>

#include "backends/cuda/device.hpp"
#include "harness/kernels/run/launcher.hpp"

namespace triptych {

void unload_module(CUmodule module);

class CudaModule {
 public:
  // Throws `unsupported` if a launch is beyond the device.
  CudaModule(cuda::Device& device, const Build& build);

  // Queues each of the build's launches. `arguments` points to each argument's value.
  void launch(void** arguments) const;

 private:
  struct Launch {
    CUfunction function;
    Extent grid;
    std::int64_t shared_bytes;
  };

  [[nodiscard]] Launch prepare(cuda::Device& device, const Build::Launch& launch,
                               const Path& source) const;

  Extent block_;
  Owner<CUmodule, unload_module> module_;
  std::vector<Launch> launches_;
};

}  // namespace triptych
