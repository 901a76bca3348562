// Two buffers that take turns, so that one is filled while kernels read the other.
#pragma once

#include <array>
#include <functional>

#include "backends/cuda/buffer.hpp"
#include "backends/cuda/event.hpp"
#include "backends/support/strips.hpp"

namespace triptych::cuda {

class DoubleBuffer {
 public:
  // Each buffer holds `count` values.
  DoubleBuffer(Device& device, std::int64_t count, const std::string& what);

  // Switches buffers and calls `fill`, which appends to the new one. The copies wait only for the
  // kernels that read that buffer, and all later kernels wait for the copies.
  void advance(const std::function<void()>& fill);
  // Returns the device address at which the strips will be packed. Pinned memory must not change
  // until the next synchronization.
  const float* append(const Strips& source);

 private:
  cudaStream_t stream_;
  std::array<Buffer<float>, 2> buffers_;
  std::array<Event, 2> read_;
  Event filled_;
  std::size_t turn_ = 0;
  std::int64_t appended_ = 0;
};

}  // namespace triptych::cuda
