#include "backends/cuda/check.hpp"

#include <fmt/core.h>

#include "backends/error.hpp"

namespace triptych::cuda {

void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  const std::string message =
      fmt::format("CUDA could not {}: {}", action, cudaGetErrorString(status));

  // A kernel fault is sticky for the whole process; any other error clears when it is read.
  cudaGetLastError();
  if (cudaDeviceSynchronize() != cudaSuccess) {
    throw Error(Error::Kind::device_lost, "a kernel crashed, or the GPU was lost; " + message);
  }

  if (status == cudaErrorMemoryAllocation) throw unsupported(message);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
    throw unsupported(message + "; this build is for another GPU, so rebuild here with ./run");
  }
  throw failure(message);
}

}  // namespace triptych::cuda
