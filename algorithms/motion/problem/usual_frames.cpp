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

// Dark frames may be the most, as before a shutter opens. The one frame with the most contrast may
// be garbled, so the next sets the measure.
std::vector<Grain> without_dark(std::vector<Grain> grains) {
  if (grains.size() < 2) return grains;
  std::ranges::sort(grains, std::greater{}, &Grain::contrast);
  const double least = grains[1].contrast / 8;
  std::erase_if(grains, [&](const Grain& grain) { return grain.contrast < least; });
  return grains;
}

bool is_like(const Grain& grain, const Grain& usual) {
  const double ratio = grain.detail / usual.detail;
  return ratio < kAgreement && kAgreement * ratio > 1 && kAgreement * grain.patches > usual.patches;
}

}  // namespace

UsualFrames::UsualFrames(ReadFrame read, std::int64_t frames, const Extent& size)
    : read_(std::move(read)), frames_(frames), size_(size) {
  std::vector<double> details;
  std::vector<double> patches;
  for (const Grain& grain : without_dark(sample())) {
    details.push_back(grain.detail);
    patches.push_back(grain.patches);
  }
  usual_ = {upper_median(details), upper_median(patches)};
}

std::optional<std::int64_t> UsualFrames::first_from(std::int64_t index, int step) const {
  for (; usual_.detail > 0 && index >= 0 && index < frames_; index += step) {
    if (is_like(grain_at(index), usual_)) return index;
  }
  return std::nullopt;
}

std::int64_t UsualFrames::near_middle() const {
  std::optional<std::int64_t> index = first_from(frames_ / 2, 1);
  if (!index) index = first_from(frames_ / 2, -1);
  return index.value_or(frames_ / 2);
}

Grain UsualFrames::grain_at(std::int64_t index) const {
  std::vector<float> scratch;
  const FrameView frame{read_(index, scratch), size_};
  const std::vector<Patch> patches = noisy_patches(frame);
  if (patches.empty()) return {};
  return {detail_deviation(frame, patches, 1).value_or(0), static_cast<double>(patches.size()),
          contrast_among(frame, patches)};
}

// Of frames with noise. A prime stride visits all, and keeps step with no rhythm of dropped ones.
std::vector<Grain> UsualFrames::sample() const {
  constexpr std::size_t kSampled = 31;
  constexpr std::int64_t kStride = 2654435761;
  std::vector<Grain> grains;
  for (std::int64_t i = 0; i < frames_ && grains.size() < kSampled; ++i) {
    const Grain grain = grain_at((frames_ / 2 + i * kStride) % frames_);
    if (grain.detail > 0) grains.push_back(grain);
  }
  return grains;
}

}  // namespace triptych::motion
