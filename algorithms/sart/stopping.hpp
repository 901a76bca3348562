// When SART stops, judged by the residual of each iteration so far.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "backends/strips.hpp"

namespace triptych::sart {

struct Stopping {
  std::int64_t max_iterations = 1;
  bool at_noise = false;       // Stops once the residual levels off, as it does near the noise.
  double scan_rms = INFINITY;  // the residual of an empty volume, where it is known

  [[nodiscard]] bool diverges(std::span<const float> residuals) const;
  [[nodiscard]] bool goes_on(std::span<const float> residuals) const;
};

double root_mean_square(const Strips& views);

}  // namespace triptych::sart
