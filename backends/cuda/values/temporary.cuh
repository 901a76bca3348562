// Device memory for the length of a function, and kernels with a thread for each index. They serve
// the examining of an array that lies on a device, before any engine exists.
#pragma once

#include <vector>

#include "backends/cuda/copy.hpp"
#include "backends/cuda/values/values.hpp"
#include "backends/extent.hpp"
#include "backends/support/owner.hpp"

namespace triptych::cuda {

template <class T>
class Temporary {
 public:
  explicit Temporary(std::size_t count)
      : count_(count), memory_(allocate_in_order(count * sizeof(T))) {}

  explicit Temporary(std::span<const T> values) : Temporary(values.size()) {
    if (values.empty()) return;
    check(cudaMemcpyAsync(data(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice,
                          launch_stream()),
          "upload");
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }

  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> values(count_);
    check(cudaMemcpyAsync(values.data(), data(), count_ * sizeof(T), cudaMemcpyDeviceToHost,
                          launch_stream()),
          "download");
    wait_for_copy(Memory::host);
    return values;
  }

 private:
  std::size_t count_;
  Owner<void*, free_in_order> memory_;
};

__device__ inline std::int64_t thread_index() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

// The kernel's first parameter is `count`, and threads from that index on must do nothing.
template <class Function, class... Arguments>
void launch_for_each(Function* kernel, std::int64_t count, Arguments... arguments) {
  constexpr int kThreads = 256;
  if (count == 0) return;
  kernel<<<ceil_div(count, kThreads), kThreads, 0, launch_stream()>>>(count, arguments...);
  check_launch();
}

}  // namespace triptych::cuda
