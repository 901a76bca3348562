// Batched FFTs by compute shaders.
#pragma once

#include <optional>
#include <vector>

#include "backends/gl/fft/group_fft.hpp"

namespace triptych::gl {

class Fft {
 public:
  // A row that is too long for one work group takes several passes, and memory for a second batch.
  // Throws `unsupported` if the length has a prime factor above GroupFft::kMaxPoints.
  Fft(Device& device, const FftBatch& batch);

  // `values` is the whole batch.
  void transform(const Buffer<Complex>& values, FftDirection direction) const;

 private:
  struct Pass {
    ComputeProgram program;
    std::int64_t invocations_per_row;
  };

  void run(const Pass& pass, FftDirection direction) const;

  FftBatch batch_;
  std::int64_t max_rows_;  // in one dispatch
  GroupFft group_fft_;
  std::vector<Pass> passes_;
  std::optional<Buffer<Complex>> spare_;
};

}  // namespace triptych::gl
