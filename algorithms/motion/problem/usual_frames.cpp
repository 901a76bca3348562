#include "algorithms/motion/problem/usual_frames.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/common/median.hpp"
#include "algorithms/motion/problem/patches.hpp"

namespace triptych::motion {
namespace {

double contrast_among(const FrameView& frame, const std::vector<Patch>& patches) {
  std::vector<double> values;
  for (const Patch& patch : patches) {
    for (std::int64_t x = patch.left; x < patch.right; ++x) values.push_back(frame(x, patch.top));
  }
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double contrast = 0;
  for (const double value : values) contrast += std::abs(value - mean) / count;
  return contrast;
}

// Dark frames may be the majority, as before a shutter opens. The frame with the highest contrast
// may be garbled, so the second highest sets the threshold.
std::vector<FrameStats> without_dark(std::vector<FrameStats> all_stats) {
  if (all_stats.size() < 2) return all_stats;
  std::ranges::sort(all_stats, std::greater{}, &FrameStats::contrast);
  const double least = all_stats[1].contrast / 8;
  std::erase_if(all_stats, [&](const FrameStats& stats) { return stats.contrast < least; });
  return all_stats;
}

bool is_like(const FrameStats& stats, const FrameStats& usual) {
  const double ratio = stats.detail / usual.detail;
  return ratio < kAgreement && kAgreement * ratio > 1 && kAgreement * stats.patches > usual.patches;
}

}  // namespace

UsualFrames::UsualFrames(ReadFrame read, std::int64_t frames, const Extent& size)
    : read_(std::move(read)), frames_(frames), size_(size) {
  std::vector<double> details;
  std::vector<double> patches;
  for (const FrameStats& stats : without_dark(sample())) {
    details.push_back(stats.detail);
    patches.push_back(stats.patches);
  }
  usual_ = {upper_median(details), upper_median(patches)};
}

std::optional<std::int64_t> UsualFrames::first_from(std::int64_t index, int step) const {
  for (; usual_.detail > 0 && index >= 0 && index < frames_; index += step) {
    if (is_like(stats_at(index), usual_)) return index;
  }
  return std::nullopt;
}

std::int64_t UsualFrames::near_middle() const {
  std::optional<std::int64_t> index = first_from(frames_ / 2, 1);
  if (!index) index = first_from(frames_ / 2, -1);
  return index.value_or(frames_ / 2);
}

FrameStats UsualFrames::stats_at(std::int64_t index) const {
  std::vector<float> scratch;
  const FrameView frame{read_(index, scratch), size_};
  const std::vector<Patch> patches = noisy_patches(frame);
  if (patches.empty()) return {};
  return {detail_deviation(frame, patches, 1).value_or(0), static_cast<double>(patches.size()),
          contrast_among(frame, patches)};
}

// Samples frames that have noise. A prime stride can visit every frame, and does not lock onto a
// periodic pattern of dropped frames.
std::vector<FrameStats> UsualFrames::sample() const {
  constexpr std::size_t kSampled = 31;
  constexpr std::int64_t kStride = 2654435761;
  std::vector<FrameStats> all_stats;
  for (std::int64_t i = 0; i < frames_ && all_stats.size() < kSampled; ++i) {
    const FrameStats stats = stats_at((frames_ / 2 + i * kStride) % frames_);
    if (stats.detail > 0) all_stats.push_back(stats);
  }
  return all_stats;
}

}  // namespace triptych::motion
