// Which element of a launch's work a thread has.
#pragma once

#include <cuda_runtime_api.h>

#include "backends/support/vec3.hpp"

namespace triptych::cuda {

// Assumes blockDim.z == 1.
inline __device__ Vec3<int> thread_place() {
  return {static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
          static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y), static_cast<int>(blockIdx.z)};
}

inline __device__ Vec3<int> place_in_block() {
  return {static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y), 0};
}

}  // namespace triptych::cuda
