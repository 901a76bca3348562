#include "algorithms/motion/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace triptych::motion {
namespace {

constexpr std::int64_t kBlock = 8;

// A flat block is masked or saturated, and has none.
void add_details(const float* corner, std::int64_t pitch, const Extent& block,
                 std::vector<double>& details) {
  bool flat = true;
  for (std::int64_t i = 0; i < block.count(); ++i)
    flat &= corner[i / block.x * pitch + i % block.x] == *corner;
  if (flat) return;
  for (std::int64_t y = 0; y + 1 < block.y; y += 2) {
    for (std::int64_t x = 0; x + 1 < block.x; x += 2) {
      const float* upper = corner + y * pitch + x;
      const float* lower = upper + pitch;
      details.push_back(std::abs(static_cast<double>(upper[0]) - upper[1] - lower[0] + lower[1]) /
                        2);
    }
  }
}

}  // namespace

double estimate_noise(std::span<const float> frame, const Extent& size) {
  std::vector<double> details;
  for (std::int64_t y = 0; y < size.y; y += kBlock) {
    for (std::int64_t x = 0; x < size.x; x += kBlock) {
      const Extent block{std::min(kBlock, size.x - x), std::min(kBlock, size.y - y)};
      add_details(&frame[y * size.x + x], size.x, block, details);
    }
  }
  std::ranges::sort(details);
  const auto least = std::ranges::upper_bound(details, 0);
  // Noise touches more than a few pixels, and edges do not.
  if (details.end() - least <= std::max(size.count() / 80, std::ssize(details) / 5)) return 0;

  constexpr double kMediansOfNoise = 7;  // 4.7 deviations, or 3.2 in whole grey levels
  const auto end = std::ranges::upper_bound(
      details, kMediansOfNoise * std::max(details[details.size() / 2], *least));
  const double squares = std::inner_product(details.begin(), end, details.begin(), 0.0);
  return std::sqrt(squares / static_cast<double>(end - details.begin()));
}

}  // namespace triptych::motion
