#include "algorithms/sart/stopping.hpp"

#include <algorithm>

namespace triptych::sart {

bool Stopping::diverges(std::span<const float> residuals) const {
  constexpr double kMaxRise = 1.5;
  if (residuals.empty()) return false;
  const double least = std::min<double>(std::ranges::min(residuals), scan_rms);
  // A residual near float32's rounding may rise and fall freely.
  const double rounding = 1e-5 * residuals.front();
  return !(residuals.back() <= kMaxRise * least + rounding);
}

bool Stopping::goes_on(std::span<const float> residuals) const {
  constexpr double kMinGain = 0.1;
  if (diverges(residuals)) return false;
  if (!at_noise || residuals.size() < 2) return true;
  return residuals.back() < (1 - kMinGain) * residuals.rbegin()[1];
}

double root_mean_square(const Strips& views) {
  double squares = 0;
#pragma omp parallel for reduction(+ : squares)
  for (std::int64_t view = 0; view < views.count; ++view) {
    for (const double value : views[view]) squares += value * value;
  }
  return std::sqrt(squares / static_cast<double>(views.total()));
}

}  // namespace triptych::sart
