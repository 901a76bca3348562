// Linear device memory.
#pragma once

#include <span>
#include <string>

#include "backends/cuda/check.hpp"
#include "backends/cuda/device.hpp"

namespace triptych::cuda {

template <class T>
class Buffer {
 public:
  // Every bit starts as 1, which is NaN, so an element that no kernel writes fails its check.
  Buffer(Device& device, std::int64_t count, const std::string& what)
      : bytes_(count * static_cast<std::int64_t>(sizeof(T))),
        reservation_(device.reserve(bytes_, what)) {
    check(cudaMalloc(memory_.receive(), bytes_), "allocate " + what);
    check(cudaMemset(memory_.get(), 0xff, bytes_), "fill " + what);
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  // For a kernel that moves several elements at once.
  template <class Vector>
  [[nodiscard]] Vector* as() const {
    return static_cast<Vector*>(memory_.get());
  }

  void zero() { check(cudaMemsetAsync(data(), 0, bytes_), "clear a buffer"); }

  void upload(std::span<const T> host) {
    check(cudaMemcpy(data(), host.data(), host.size_bytes(), cudaMemcpyHostToDevice), "upload");
  }

  // Returns at once if `host` is pinned, and that must then stay as it is until the device is next
  // waited for. Kernels queue up behind the copy, and start with no gap.
  void queue_upload(std::span<const T> host, std::int64_t offset = 0) {
    check(cudaMemcpyAsync(data() + offset, host.data(), host.size_bytes(), cudaMemcpyHostToDevice),
          "upload");
  }

  void download(std::span<T> host, std::int64_t offset = 0) const {
    check(cudaMemcpy(host.data(), data() + offset, host.size_bytes(), cudaMemcpyDeviceToHost),
          "download");
  }

 private:
  std::int64_t bytes_;
  Device::Reservation reservation_;
  Owner<void*, cudaFree> memory_;
};

}  // namespace triptych::cuda
