// Launch shapes, checked against the device and the kernel.
#pragma once

#include <string>

#include "backends/cuda/check.hpp"
#include "backends/cuda/device.hpp"
#include "backends/error.hpp"

namespace triptych::cuda {

inline dim3 to_dim3(const Extent& extent) {
  return {static_cast<unsigned>(extent.x), static_cast<unsigned>(extent.y),
          static_cast<unsigned>(extent.z)};
}

// Enough blocks to cover `work`.
inline dim3 grid_over(const Extent& work, const Extent& block) {
  return to_dim3({ceil_div(work.x, block.x), ceil_div(work.y, block.y), ceil_div(work.z, block.z)});
}

// Loads `kernel`, which the runtime would put off until its first launch, and throws `unsupported`
// if it cannot run in such blocks.
template <class Kernel>
void load_kernel(const Device& device, Kernel* kernel, const Extent& block) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "load a kernel");
  if (block.count() > attributes.maxThreadsPerBlock) {
    throw unsupported("a --block of " + std::to_string(block.count()) +
                      " threads exceeds this kernel's limit of " +
                      std::to_string(attributes.maxThreadsPerBlock));
  }
  require_within(block, device.limits().block, "a --block");
}

}  // namespace triptych::cuda
