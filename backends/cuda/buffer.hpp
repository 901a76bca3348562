// Linear device memory.
#pragma once

#include <span>
#include <string>

#include "backends/cuda/copy.hpp"
#include "backends/cuda/device.hpp"

namespace triptych::cuda {

template <class T>
void zero(ArrayView<T> values) {
  check(cudaMemsetAsync(values.data(), 0, values.size() * sizeof(T), launch_stream()),
        "clear a buffer");
}

template <class T>
class Buffer {
 public:
  // Every bit starts as 1, which is NaN, so an element that no kernel writes fails its check.
  Buffer(Device& device, std::int64_t count, const std::string& what)
      : bytes_(count * static_cast<std::int64_t>(sizeof(T))),
        reservation_(device.reserve(bytes_, what)) {
    check(cudaMalloc(memory_.receive(), bytes_), "allocate " + what);
    check(cudaMemsetAsync(memory_.get(), 0xff, bytes_, launch_stream()), "fill " + what);
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] ArrayView<T> view() const { return {data(), bytes_ / sizeof(T), Memory::cuda}; }

  // For a kernel that moves several elements at once.
  template <class Vector>
  [[nodiscard]] Vector* as() const {
    return static_cast<Vector*>(memory_.get());
  }

  void zero() { cuda::zero(view()); }

  void upload(ArrayView<const T> source) {
    queue_upload(source);
    wait_for_copy(source.memory());
  }

  // Asynchronous if `source` is pinned, in which case it must not change until the next
  // synchronization. Kernels queue up behind the copy, and start with no gap.
  void queue_upload(ArrayView<const T> source, std::int64_t offset = 0) {
    cuda::queue_upload(source.bytes(), data() + offset, launch_stream());
  }

  void download(ArrayView<T> target, std::int64_t offset = 0) const {
    queue_download(data() + offset, target.bytes(), launch_stream());
    wait_for_copy(target.memory());
  }

 private:
  std::int64_t bytes_;
  Device::Reservation reservation_;
  Owner<void*, cudaFree> memory_;
};

}  // namespace triptych::cuda
