// What all copies between a view and the device's memory have in common.
#pragma once

#include "backends/array_view.hpp"
#include "backends/cuda/check.hpp"
#include "backends/cuda/stream.hpp"

namespace triptych::cuda {

inline cudaMemcpyKind copy_from(Memory source) {
  return source == Memory::host ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToDevice;
}

inline cudaMemcpyKind copy_to(Memory target) {
  return target == Memory::host ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

// The caller may use host memory as soon as this returns. For a view on the device, the order of
// the stream is enough, and nothing waits.
inline void wait_for_copy(Memory view) {
  if (view == Memory::host) check(cudaStreamSynchronize(launch_stream()), "finish a copy");
}

}  // namespace triptych::cuda
