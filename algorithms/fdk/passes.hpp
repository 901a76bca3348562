// How a GPU filters a row at once, with no spectrum in memory. Each thread holds 16 points. An FFT
// is three passes in registers, of 16, 16 and up to 16 points, between which the threads trade
// points through shared memory. That leaves the frequencies out of order, and the same passes
// backwards take them so.
#pragma once

#include <span>
#include <vector>

namespace triptych::fdk {

inline constexpr int kThreadPoints = 16;
inline constexpr int kShortestAtOnce = kThreadPoints * kThreadPoints;
inline constexpr int kLongestAtOnce = kShortestAtOnce * kThreadPoints;

// A filter's response as [point][thread], for the points that the threads hold after the passes.
inline std::vector<float> in_order_of_passes(std::span<const float> response) {
  const std::size_t threads = response.size() / kThreadPoints;
  const std::size_t last_radix = threads / kThreadPoints;
  std::vector<float> ordered(response.size());
  for (std::size_t place = 0; place < response.size(); ++place) {
    const std::size_t frequency = place / threads + place % threads / last_radix * kThreadPoints +
                                  place % last_radix * kShortestAtOnce;
    ordered[place % kThreadPoints * threads + place / kThreadPoints] = response[frequency];
  }
  return ordered;
}

}  // namespace triptych::fdk
