#include "harness/measure/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace triptych {
namespace {

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const double below = sorted.at(static_cast<std::size_t>(std::floor(position)));
  const double above = sorted.at(static_cast<std::size_t>(std::ceil(position)));
  return std::lerp(below, above, position - std::floor(position));
}

}  // namespace

Timing summarize(std::vector<double> samples_ms) {
  std::ranges::sort(samples_ms);
  return {.median_ms = quantile(samples_ms, 0.5),
          .spread_ms = quantile(samples_ms, 0.75) - quantile(samples_ms, 0.25),
          .samples = static_cast<int>(samples_ms.size())};
}

bool is_steady(const std::vector<double>& samples_ms) {
  if (samples_ms.size() < 3) return false;
  const Timing timing = summarize(samples_ms);
  if (timing.samples < 10 && timing.samples * timing.median_ms < 250) return false;
  // For normal noise, the median's standard error is 1.253 σ / √n, and the spread is 1.349 σ.
  const double standard_error = 1.253 / 1.349 * timing.spread_ms / std::sqrt(timing.samples);
  return standard_error <= 0.01 * timing.median_ms;
}

}  // namespace triptych
