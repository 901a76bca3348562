// Turns CUDA's status codes into errors.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace triptych::cuda {

// `action` completes "CUDA could not ...".
void check(cudaError_t status, std::string_view action);

// To be called after every kernel launch.
inline void check_launch() {
  check(cudaGetLastError(), "launch a kernel");
}

}  // namespace triptych::cuda
