// Holds a GPU backend's FFT against FFTW.
#pragma once

#include <functional>
#include <vector>

#include "algorithms/random.hpp"
#include "backends/cpu/fft.hpp"
#include "harness/measure/device_pool.hpp"
#include "tests/support/support.hpp"

namespace triptych {

using Transform = std::function<std::vector<Complex>(Device&, const FftBatch&, std::vector<Complex>,
                                                     FftDirection)>;

inline void expect_as_fftw(Device& device, const Transform& transform, const FftBatch& batch,
                           FftDirection direction) {
  std::vector<Complex> expected(batch.count());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    expected[i] = std::complex(random_fraction(1, i) - 0.5, random_fraction(2, i) - 0.5);
  }
  const std::vector<Complex> found = transform(device, batch, expected, direction);
  cpu::Fft(batch).transform(expected, direction);
  for (std::size_t i = 0; i < found.size(); ++i) {
    // The values are about √length in size, and a large prime's sum rounds thousands of times.
    ASSERT_LT(std::abs(found[i] - expected[i]), 1e-5 * std::sqrt(batch.length))
        << "value " << i << " of " << batch.rows << " rows of " << batch.length;
  }
}

inline void expect_as_fftw(Backend backend, const Transform& transform) {
  DevicePool devices;
  if (!devices.has(backend)) GTEST_SKIP() << devices.why_not(backend);
  // Powers of two, mixed factors, primes, two and three passes, and more rows than one grid has.
  const std::vector<FftBatch> batches{{1, 3},    {2, 70000}, {64, 5},          {2048, 3},
                                      {360, 4},  {1125, 2},  {251, 3},         {2039, 1},
                                      {4096, 2}, {30030, 2}, {53 * 59 * 61, 1}};
  for (const FftBatch& batch : batches) {
    for (const FftDirection direction : {FftDirection::forward, FftDirection::inverse}) {
      expect_as_fftw(devices.get(backend), transform, batch, direction);
    }
  }
}

}  // namespace triptych
