// What the backends' FFTs have in common. Each transforms a batch of rows of complex float32 in
// place, and does not normalize: a forward and an inverse transform multiply by the length.
#pragma once

#include <complex>
#include <cstdint>

namespace triptych {

using Complex = std::complex<float>;

enum class FftDirection : std::uint8_t {
  forward,  // X[k] = Σ x[n] · exp(−2πi · k · n / length)
  inverse,
};

// Rows that follow one another in memory.
struct FftBatch {
  std::int64_t length = 1;
  std::int64_t rows = 1;

  [[nodiscard]] std::int64_t count() const { return length * rows; }
};

// The smallest length of at min_length `min_length` that has no prime factor above 5.
constexpr std::int64_t fast_fft_length(std::int64_t min_length) {
  for (std::int64_t length = min_length;; ++length) {
    std::int64_t rest = length;
    for (const int prime : {2, 3, 5}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) return length;
  }
}

}  // namespace triptych
