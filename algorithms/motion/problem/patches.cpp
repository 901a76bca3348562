#include "algorithms/motion/problem/patches.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace triptych::motion {
namespace {

constexpr std::int64_t kPatchSide = 16;
constexpr std::int64_t kMaxPatchesAcross = 16;

// Noise touches most pixels, and edges do not.
bool shows_noise(const FrameView& frame, const Patch& patch) {
  const std::vector<double> details = details_in(frame, patch, 1);
  return 2 * std::ranges::count(details, 0.0) < std::ssize(details);
}

std::vector<std::int64_t> patch_starts(std::int64_t side) {
  const std::int64_t count = std::clamp<std::int64_t>(side / kPatchSide, 1, kMaxPatchesAcross);
  std::vector<std::int64_t> starts;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t centre = (2 * i + 1) * side / (2 * count);
    starts.push_back(std::max<std::int64_t>(centre - kPatchSide / 2, 0));
  }
  return starts;
}

}  // namespace

std::vector<double> details_in(const FrameView& frame, const Patch& patch, std::int64_t spacing) {
  const auto across = [&](std::int64_t x, std::int64_t y) {
    return frame(x - spacing, y) - 2 * frame(x, y) + frame(x + spacing, y);
  };
  std::vector<double> details;
  for (std::int64_t y = patch.top; y < patch.bottom; ++y) {
    for (std::int64_t x = patch.left; x < patch.right; ++x) {
      if (!frame.has(x - spacing, y - spacing) || !frame.has(x + spacing, y + spacing)) continue;
      details.push_back((across(x, y - spacing) - 2 * across(x, y) + across(x, y + spacing)) / 6);
    }
  }
  return details;
}

std::vector<Patch> noisy_patches(const FrameView& frame) {
  std::vector<Patch> noisy;
  std::size_t all = 0;
  for (const std::int64_t top : patch_starts(frame.size.y)) {
    for (const std::int64_t left : patch_starts(frame.size.x)) {
      const Patch patch{left, top, std::min(left + kPatchSide, frame.size.x),
                        std::min(top + kPatchSide, frame.size.y)};
      if (shows_noise(frame, patch)) noisy.push_back(patch);
      ++all;
    }
  }
  // Under 5 % of the patches: these are fine details of a clean frame, not noise.
  if (20 * noisy.size() < all) noisy.clear();
  return noisy;
}

std::optional<double> typical_deviation(std::vector<double> variances) {
  if (variances.empty()) return std::nullopt;
  // Noise alone seldom exceeds this multiple of the median variance, even if it grows with
  // brightness.
  constexpr double kMediansOfNoise = 2.5;
  std::ranges::sort(variances);
  const auto end =
      std::ranges::upper_bound(variances, kMediansOfNoise * variances[variances.size() / 2]);
  const double sum = std::accumulate(variances.begin(), end, 0.0);
  return std::sqrt(sum / static_cast<double>(end - variances.begin()));
}

std::optional<double> detail_deviation(const FrameView& frame, const std::vector<Patch>& patches,
                                       std::int64_t spacing) {
  std::vector<double> variances;
  for (const Patch& patch : patches) {
    const std::vector<double> details = details_in(frame, patch, spacing);
    if (details.empty()) continue;
    const double squares = std::inner_product(details.begin(), details.end(), details.begin(), 0.0);
    variances.push_back(squares / static_cast<double>(details.size()));
  }
  return typical_deviation(variances);
}

}  // namespace triptych::motion
