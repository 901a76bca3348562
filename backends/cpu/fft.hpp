// Batched FFTs by FFTW.
#pragma once

#include <span>

#include "backends/support/fft.hpp"
#include "backends/support/owner.hpp"

struct fftwf_plan_s;

namespace triptych::cpu {

void destroy_fft_plan(fftwf_plan_s* plan);

class Fft {
 public:
  explicit Fft(const FftBatch& batch);

  // Runs on the calling thread, and is thread-safe. `values` is the whole batch, aligned as a
  // std::vector is.
  void transform(std::span<Complex> values, FftDirection direction) const;

 private:
  using Plan = Owner<fftwf_plan_s*, destroy_fft_plan>;

  FftBatch batch_;
  Plan forward_;
  Plan inverse_;
};

}  // namespace triptych::cpu
