#include "algorithms/motion/noise.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace triptych::motion {

double estimate_noise(std::span<const float> frame, const Extent& size) {
  constexpr double kMedianMagnitude = 0.6745;  // of a standard normal variable
  std::vector<double> details;
  for (std::int64_t y = 0; y + 1 < size.y; y += 2) {
    for (std::int64_t x = 0; x + 1 < size.x; x += 2) {
      const float* upper = &frame[y * size.x + x];
      const float* lower = upper + size.x;
      if (upper[0] == upper[1] && upper[0] == lower[0] && upper[0] == lower[1]) continue;
      details.push_back(std::abs(static_cast<double>(upper[0]) - upper[1] - lower[0] + lower[1]) /
                        2);
    }
  }
  // Where nearly all are flat, the rest are edges.
  if (details.empty() || 4 * std::ssize(details) < size.count() / 10) return 0;
  const auto middle = details.begin() + std::ssize(details) / 2;
  std::ranges::nth_element(details, middle);
  return *middle / kMedianMagnitude;
}

}  // namespace triptych::motion
