// Kernels with a thread for each index. They serve the examining of an array that lies on a device,
// before any engine exists.
#pragma once

#include "backends/cuda/copy.hpp"
#include "backends/extent.hpp"
#include "backends/support/storage.hpp"

namespace triptych::cuda {

inline constexpr int kIndexThreads = 256;

__device__ inline std::int64_t thread_index() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

// The kernel's first parameter is `count`, and threads from that index on must do nothing.
template <class Function, class... Arguments>
void launch_for_each(Function* kernel, std::int64_t count, Arguments... arguments) {
  if (count == 0) return;
  kernel<<<ceil_div(count, kIndexThreads), kIndexThreads, 0, launch_stream()>>>(count,
                                                                                arguments...);
  check_launch();
}

template <class Body>
__global__ void call_for_each(std::int64_t count, Body body) {
  if (thread_index() < count) body(thread_index());
}

}  // namespace triptych::cuda
