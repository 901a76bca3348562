// When SART stops, judged by the residual of each iteration so far.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>

namespace triptych::sart {

inline constexpr const char* kDiverges =
    "the residual grows, so SART diverges; lower `relaxation` or `step`";

struct Stopping {
  std::int64_t max_iterations = 1;
  bool at_noise = false;       // Stops once the residual levels off, as it does near the noise.
  double scan_rms = INFINITY;  // the residual of an empty volume, where it is known
  std::int64_t subsets = 1;
  double relaxation = 1;

  [[nodiscard]] bool diverges(std::span<const float> residuals) const;
  // `parts` are the residuals of the last iteration's parts, whose number parts_for() gives.
  [[nodiscard]] bool should_continue(std::span<const float> residuals,
                                     std::span<const double> parts) const;
  // How many parts to split an iteration into. A scan of many views may reach its noise level
  // within the first iteration.
  [[nodiscard]] std::int64_t parts_for(std::size_t iteration) const;
};

double root_mean_square(std::span<const double> values);

}  // namespace triptych::sart
