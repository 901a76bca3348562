// Combines one value from each thread of a block, of any shape.
#pragma once

#include <cuda_runtime_api.h>

namespace triptych::cuda {

inline constexpr int kMaxThreads = 1024;

inline __device__ int thread_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

inline __device__ int block_threads() {
  return blockDim.x * blockDim.y * blockDim.z;
}

// A tree in shared memory. The whole block must call it, and every thread gets the result.
template <class Value, class Combine>
__device__ Value reduce_block(Value own, Combine combine) {
  __shared__ Value values[kMaxThreads];  // NOLINT(*-c-arrays)
  const int rank = thread_rank();
  __syncthreads();  // Other threads may still be reading the last call's result.
  values[rank] = own;
  for (int left = block_threads(); left > 1; left = (left + 1) / 2) {
    const int partner = rank + (left + 1) / 2;
    __syncthreads();
    if (partner < left) values[rank] = combine(values[rank], values[partner]);
  }
  __syncthreads();
  return values[0];
}

template <class Value>
__device__ Value sum_block(Value own) {
  return reduce_block(own, [](Value a, Value b) { return a + b; });
}

}  // namespace triptych::cuda
