// What a shader needs to include group_fft.glsl, and so transform points within a work group.
#pragma once

#include "backends/gl/buffer.hpp"
#include "backends/gl/program.hpp"
#include "backends/support/fft.hpp"

namespace triptych::gl {

// exp(−2πi · k / length). A shader's own sine and cosine may be right to only 11 bits.
std::vector<Complex> roots_of_unity(std::int64_t length);

class GroupFft {
 public:
  // A work group holds two copies of its points.
  static constexpr std::int64_t kMaxPoints = Device::kSharedBytes / (2 * sizeof(Complex));

  GroupFft(Device& device, std::int64_t length);

  // The defines for transforms of size `points`, which must divide the length.
  [[nodiscard]] Defines defines(std::int64_t points) const;
  void bind() const { roots_.bind(2); }

 private:
  std::int64_t length_;
  Buffer<Complex> roots_;
};

}  // namespace triptych::gl
