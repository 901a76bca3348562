// Sums and their like, over an array that lies on a device.
#pragma once

#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <numeric>

#include "backends/cuda/values/for_each.cuh"
#include "backends/cuda/values/values.hpp"

namespace triptych::cuda {

template <class Value, class Term, class Join>
__global__ void __launch_bounds__(kIndexThreads)
    reduce_in_blocks(std::int64_t count, Term term, Join join, Value* of_blocks) {
  using Reduce = cub::BlockReduce<Value, kIndexThreads>;
  __shared__ typename Reduce::TempStorage shared;
  Value value{};
#pragma unroll 8
  for (std::int64_t i = thread_index(); i < count; i += std::int64_t{gridDim.x} * kIndexThreads)
    value = join(value, term(i));
  value = Reduce(shared).Reduce(value, join);
  if (threadIdx.x == 0) of_blocks[blockIdx.x] = value;
}

// Joins `term(index)` over all indices, and waits for the result. `Value{}` must be neutral.
template <class Value, class Term, class Join>
Value reduce(std::int64_t count, const Term& term, const Join& join) {
  constexpr std::int64_t kMaxBlocks = 1024;
  constexpr std::int64_t kMinTermsPerThread = 4;
  static_assert(kMaxBlocks * sizeof(Value) <= kPartialResultBytes);
  const std::int64_t blocks =
      std::clamp<std::int64_t>(count / (kMinTermsPerThread * kIndexThreads), 1, kMaxBlocks);
  auto* const of_blocks = static_cast<Value*>(partial_results());
  reduce_in_blocks<<<blocks, kIndexThreads, 0, launch_stream()>>>(count, term, join, of_blocks);
  check_launch();
  wait_for_copy(Memory::host);
  return std::accumulate(of_blocks, of_blocks + blocks, Value{}, join);
}

}  // namespace triptych::cuda
