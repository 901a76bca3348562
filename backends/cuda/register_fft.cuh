// An inverse FFT of up to 32 points in one thread's registers.
#pragma once

#include "backends/support/phasor.hpp"

namespace triptych::cuda {

// A stand-in for std::array in kernels. With constant indices, it stays in registers.
template <int kCount>
struct Points {
  Phasor at[kCount];  // NOLINT(*-c-arrays)
};

// cos(2π · step / 32), for a step from 0 to 16.
__device__ __forceinline__ float cosine_of(int step) {
  // NOLINTNEXTLINE(*-c-arrays)
  constexpr float kQuarter[] = {1,
                                0.980785280F,
                                0.923879533F,
                                0.831469612F,
                                0.707106781F,
                                0.555570233F,
                                0.382683432F,
                                0.195090322F,
                                0};
  return step <= 8 ? kQuarter[step] : -kQuarter[16 - step];
}

// value · exp(2πi · step / 32), for a step below 16. Unrolling removes the branches.
__device__ __forceinline__ Phasor turned(Phasor value, int step) {
  if (step == 0) return value;
  if (step == 8) return {-value.im, value.re};
  return value * Phasor{cosine_of(step), cosine_of(step < 8 ? 8 - step : step - 8)};
}

template <int kCount>
__device__ __forceinline__ Points<kCount> inverse_fft(const Points<kCount>& points) {
  if constexpr (kCount == 1) {
    return points;
  } else {
    constexpr int kHalf = kCount / 2;
    Points<kHalf> even{};
    Points<kHalf> odd{};
#pragma unroll
    for (int i = 0; i < kHalf; ++i) {
      even.at[i] = points.at[2 * i];
      odd.at[i] = points.at[2 * i + 1];
    }
    even = inverse_fft(even);
    odd = inverse_fft(odd);

    Points<kCount> merged{};
#pragma unroll
    for (int i = 0; i < kHalf; ++i) {
      const Phasor term = turned(odd.at[i], i * (32 / kCount));
      merged.at[i] = even.at[i] + term;
      merged.at[i + kHalf] = even.at[i] - term;
    }
    return merged;
  }
}

}  // namespace triptych::cuda
