// Batched FFTs by cuFFT.
#pragma once

#include <optional>

#include "backends/cuda/buffer.hpp"
#include "backends/support/fft.hpp"

namespace triptych::cuda {

class Fft : public Interface {
 public:
  Fft(Device& device, const FftBatch& batch);

  // `values` is the whole batch.
  void transform(const Buffer<float2>& values, FftDirection direction) const;

 private:
  // A handle of 0 is valid, so an Owner will not do.
  struct Plan : Interface {
    Plan();
    ~Plan() override;

    int handle = 0;
  };

  std::optional<Buffer<std::byte>> work_area_;
  Plan plan_;
};

}  // namespace triptych::cuda
