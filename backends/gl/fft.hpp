// Batched FFTs by compute shaders.
#pragma once

#include <optional>
#include <vector>

#include "backends/fft.hpp"
#include "backends/gl/buffer.hpp"
#include "backends/gl/program.hpp"

namespace triptych::gl {

class Fft {
 public:
  // A work group holds two copies of so many points in the 32 KiB that every driver shares.
  static constexpr std::int64_t kMostPoints = 2048;

  // A longer row takes several passes, and memory for a second batch. Throws `unsupported` if its
  // length has a prime factor above kMostPoints.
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
  std::int64_t most_rows_;  // in one dispatch
  Buffer<Complex> roots_;
  std::vector<Pass> passes_;
  std::optional<Buffer<Complex>> spare_;
};

}  // namespace triptych::gl
