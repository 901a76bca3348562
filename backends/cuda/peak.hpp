// Finds the largest magnitude in a device array. The result stays on the device, for kernels to
// read.
#pragma once

#include "backends/cuda/buffer.hpp"

namespace triptych::cuda {

class Peak {
 public:
  Peak(Device& device, const std::string& stage);

  void find(const float* values, std::int64_t count);
  [[nodiscard]] const float* data() const { return peak_.data(); }

 private:
  Buffer<float> peak_;
};

}  // namespace triptych::cuda
