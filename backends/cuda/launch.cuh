// Launch shapes, checked against the device and the kernel.
#pragma once

#include <string>

#include "backends/cuda/check.hpp"
#include "backends/cuda/device.hpp"
#include "backends/cuda/graph.hpp"
#include "backends/error.hpp"

namespace triptych::cuda {

inline dim3 to_dim3(const Extent& extent) {
  return {static_cast<unsigned>(extent.x), static_cast<unsigned>(extent.y),
          static_cast<unsigned>(extent.z)};
}

inline int3 to_int3(const Extent& extent) {
  return {static_cast<int>(extent.x), static_cast<int>(extent.y), static_cast<int>(extent.z)};
}

// Enough blocks to cover `work`.
inline dim3 grid_over(const Extent& work, const Extent& block) {
  return to_dim3({ceil_div(work.x, block.x), ceil_div(work.y, block.y), ceil_div(work.z, block.z)});
}

// Loads `kernel`, which the runtime would put off until its first launch, and notes its footprint
// for `stage`. Throws `unsupported` if it cannot run in such blocks.
template <class Function>
void load_kernel(Device& device, Function* kernel, const Extent& block,
                 const std::string& stage = "compute") {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "load a kernel");
  if (block.count() > attributes.maxThreadsPerBlock) {
    throw unsupported("a `block` of " + std::to_string(block.count()) +
                      " threads exceeds this kernel's limit of " +
                      std::to_string(attributes.maxThreadsPerBlock));
  }
  require_within(block, device.info().blocks.sides, "a `block`");

  const int threads = static_cast<int>(block.count());
  int resident_blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident_blocks, kernel, threads, 0),
        "work out a kernel's occupancy");
  const double capacity = device.limits().threads_per_multiprocessor;
  device.note_kernel(stage, {attributes.numRegs, resident_blocks * threads / capacity,
                             static_cast<int>(attributes.localSizeBytes)});
}

// A loaded kernel, and the blocks that it runs in.
template <class Pointer>
class Kernel {
 public:
  Kernel(Device& device, Pointer function, const Extent& block,
         const std::string& stage = "compute")
      : function_(function), block_(block) {
    load_kernel(device, function, block, stage);
  }

  // Launches a thread for each element of `work`, rounded up to whole blocks.
  template <class... Arguments>
  void launch(const Extent& work, Arguments... arguments) const {
    function_<<<grid_over(work, block_), to_dim3(block_), 0, launch_stream()>>>(arguments...);
    check_launch();
  }

 private:
  Pointer function_;
  Extent block_;
};

}  // namespace triptych::cuda
