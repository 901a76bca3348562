#include "algorithms/sart/problem/stopping.hpp"

#include <algorithm>
#include <numeric>

namespace triptych::sart {
namespace {

// The sum of the relaxations after which the volume's mean is within e⁻⁸ of its limit. Until then,
// a residual that falls slowly shows only that the updates are small.
constexpr double kMinProgress = 8;

// While SART fits the object, the residual falls at min_residual as fast as 1 / √steps. It falls
// far more slowly once SART fits only noise.
template <class Real>
bool is_falling(std::span<const Real> residuals) {
  if (residuals.size() < 2) return true;
  const auto steps = static_cast<double>(residuals.size());
  return residuals.back() < std::sqrt((steps - 1) / steps) * residuals.rbegin()[1];
}

}  // namespace

bool Stopping::diverges(std::span<const float> residuals) const {
  constexpr double kMaxRise = 1.5;
  if (residuals.empty()) return false;
  const double min_residual = std::min<double>(std::ranges::min(residuals), scan_rms);
  // A residual near float32's rounding may rise and fall freely.
  const double rounding = 1e-5 * residuals.front();
  return !(residuals.back() <= kMaxRise * min_residual + rounding);
}

bool Stopping::should_continue(std::span<const float> residuals,
                               std::span<const double> parts) const {
  if (diverges(residuals)) return false;
  const double progress = relaxation * static_cast<double>(subsets * std::ssize(residuals));
  if (!at_noise || progress < kMinProgress) return true;
  return parts.size() > 1 ? is_falling(parts) : is_falling(residuals);
}

std::int64_t Stopping::parts_for(std::size_t iteration) const {
  constexpr std::int64_t kParts = 4;
  const double progress = std::min(relaxation, 0.5) * static_cast<double>(subsets);
  return at_noise && iteration == 0 && progress >= kParts * kMinProgress ? kParts : 1;
}

double root_mean_square(std::span<const double> values) {
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  return std::sqrt(squares / static_cast<double>(values.size()));
}

}  // namespace triptych::sart
