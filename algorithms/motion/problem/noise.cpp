#include "algorithms/motion/problem/noise.hpp"

#include <array>
#include <cmath>

#include "algorithms/motion/problem/temporal_noise.hpp"
#include "algorithms/motion/problem/usual_frames.hpp"

namespace triptych::motion {

// Detail grows with its spacing while pixels share their noise, and then levels off at the noise's
// deviation. The detail of real content keeps growing.
std::optional<double> estimate_noise(std::span<const float> frame, const Extent& size) {
  constexpr std::array<std::int64_t, 6> kSpacings{1, 2, 3, 4, 6, 8};
  constexpr double kLevelSlope = 0.35;  // on a log-log scale
  const FrameView view{frame, size};
  const std::vector<Patch> patches = noisy_patches(view);
  double finer = detail_deviation(view, patches, 1).value_or(0);
  if (finer == 0) return 0;
  for (std::size_t i = 1; i < kSpacings.size(); ++i) {
    const std::optional<double> coarser = detail_deviation(view, patches, kSpacings.at(i));
    const double step =
        static_cast<double>(kSpacings.at(i)) / static_cast<double>(kSpacings.at(i - 1));
    if (!coarser || *coarser < finer * std::pow(step, kLevelSlope)) return finer;
    finer = *coarser;
  }
  return std::nullopt;
}

std::optional<double> estimate_noise(const ReadFrame& read, std::int64_t frames,
                                     const Extent& size) {
  std::vector<float> middle_scratch;
  std::vector<float> other_scratch;
  const UsualFrames usual(read, frames, size);
  const std::int64_t centre = usual.near_middle();
  const FrameView middle{read(centre, middle_scratch), size};
  const auto against = [&](std::int64_t distance) -> std::optional<double> {
    const auto index = usual.first_from(centre + distance, distance < 0 ? -1 : 1);
    if (!index) return std::nullopt;
    return noise_between(middle, {read(*index, other_scratch), size});
  };

  const std::optional<double> spatial = estimate_noise(middle.values, size);
  // One of the two neighbours may lie beyond a scene cut.
  std::optional<double> temporal = against(-1);
  const std::optional<double> next = against(1);
  if (!temporal || (next && *next < *temporal)) temporal = next;
  if (!temporal || !spatial) return temporal ? temporal : spatial;

  if (*temporal > kAgreement * *spatial) return spatial;  // Motion was left over.
  if (kAgreement * *temporal > *spatial) return temporal;
  // Either the frame has fine texture, or a detector's lag carries noise into the next frames.
  const std::optional<double> distant = against(-std::clamp<std::int64_t>(centre, 1, 6));
  const bool lags = distant && *distant < kAgreement * *spatial;
  return lags ? distant : temporal;
}

}  // namespace triptych::motion
