#include "harness/measure/sampling/fitting.hpp"

#include <algorithm>

namespace triptych {

// Time is a constant plus a term proportional to the length, so each step follows the line through
// length 1 and the last length tried.
std::int64_t fit_length(std::int64_t longest, double max_ms,
                        const std::function<double(std::int64_t)>& ms_at) {
  constexpr int kMaxSteps = 10;
  constexpr double kMaxGrowth = 16;
  const double first_ms = ms_at(1);
  if (first_ms > max_ms) return 0;

  std::int64_t fits = 1;
  std::int64_t too_long = longest + 1;
  double guess = std::min(max_ms / first_ms, kMaxGrowth);
  for (int step = 0; step < kMaxSteps && too_long - fits > 1 + fits / 50; ++step) {
    const std::int64_t length =
        std::clamp(static_cast<std::int64_t>(guess), fits + 1 + fits / 50, too_long - 1);
    const double ms = ms_at(length);
    (ms <= max_ms ? fits : too_long) = length;
    const double growth = ms > first_ms ? (max_ms - first_ms) / (ms - first_ms) : kMaxGrowth;
    guess = 1 + static_cast<double>(length - 1) * std::min(growth, kMaxGrowth);
  }
  return fits;
}

}  // namespace triptych
