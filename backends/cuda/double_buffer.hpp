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

  // Turns to the other buffer, and has `fill` append to it. Its copies wait only for the kernels
  // that read that buffer, and all kernels from now on wait for its copies.
  void advance(const std::function<void()>& fill);
  // Returns where on the device the strips will be, end to end. Pinned memory must stay as it is
  // until the device is next waited for.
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
