// The fused row filter on a GPU, which never stores a spectrum in memory. Each thread holds 16
// points. An FFT is three passes in registers, of radix 16, 16 and up to 16, between which the
// threads exchange points through shared memory. The frequencies come out permuted, and the inverse
// FFT runs the same passes backwards on that order.
#pragma once

#include <span>
#include <vector>

namespace triptych::fdk {

inline constexpr int kThreadPoints = 16;
inline constexpr int kMinFusedLength = kThreadPoints * kThreadPoints;
inline constexpr int kMaxFusedLength = kMinFusedLength * kThreadPoints;

// A filter's response as [point][thread], for the points that the threads hold after the passes.
inline std::vector<float> in_order_of_passes(std::span<const float> response) {
  const std::size_t threads = response.size() / kThreadPoints;
  const std::size_t last_radix = threads / kThreadPoints;
  std::vector<float> ordered(response.size());
  for (std::size_t place = 0; place < response.size(); ++place) {
    const std::size_t frequency = place / threads + place % threads / last_radix * kThreadPoints +
                                  place % last_radix * kMinFusedLength;
    ordered[place % kThreadPoints * threads + place / kThreadPoints] = response[frequency];
  }
  return ordered;
}

}  // namespace triptych::fdk
