// Loops that are written once, and run where their values lie: on all cores, or on a CUDA device.
// They prepare and judge users' arrays, and are never part of a timed stage.
//
// Include this only in a folder named portable, whose files nvcc compiles if there is a toolkit. A
// loop's body is a lambda, `[=] TRIPTYCH_HOST_DEVICE(std::int64_t index) {...}`. It captures
// pointers and plain values, and nvcc does not allow one in a constructor or a private method.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "backends/extent.hpp"
#include "backends/support/storage.hpp"
#include "backends/support/vec3.hpp"

#ifdef __CUDACC__
#include "backends/cuda/values/reduction.cuh"
#endif

namespace triptych {

inline constexpr std::int64_t kIndicesPerTask = 1024;

template <class Body>
void for_each_index([[maybe_unused]] Memory memory, std::int64_t count, const Body& body) {
#ifdef __CUDACC__
  if (memory == Memory::cuda) {
    cuda::launch_for_each(cuda::call_for_each<Body>, count, body);
    return;
  }
#endif
#pragma omp parallel for if (count > kIndicesPerTask)
  for (std::int64_t index = 0; index < count; ++index) body(index);
}

// `value(index)` for each index.
template <class Value, class Function>
Storage<Value> tabulate(Memory memory, std::int64_t count, const Function& value) {
  Storage<Value> table(count, memory);
  Value* const values = table.data();
  for_each_index(memory, count,
                 [=] TRIPTYCH_HOST_DEVICE(std::int64_t index) { values[index] = value(index); });
  return table;
}

// The sum of `term(index)`. It does not depend on the number of cores.
template <class Value, class Term>
Value sum_over([[maybe_unused]] Memory memory, std::int64_t count, const Term& term) {
#ifdef __CUDACC__
  if (memory == Memory::cuda) return cuda::reduce<Value>(count, term, std::plus<Value>());
#endif
  std::vector<Value> sums(ceil_div(count, kIndicesPerTask));
#pragma omp parallel for if (count > kIndicesPerTask)
  for (std::int64_t first = 0; first < count; first += kIndicesPerTask) {
    Value sum{};
    for (std::int64_t index = first; index < std::min(first + kIndicesPerTask, count); ++index)
      sum = sum + term(index);
    sums[first / kIndicesPerTask] = sum;
  }
  return std::accumulate(sums.begin(), sums.end(), Value{});
}

}  // namespace triptych
