// The parts of a frame in which its noise is measured.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "backends/extent.hpp"

namespace triptych::motion {

inline constexpr double kAgreement = 1.25;  // the ratio within which two deviations are alike

struct FrameView {
  std::span<const float> values;
  Extent size;

  [[nodiscard]] bool has(std::int64_t x, std::int64_t y) const {
    return x >= 0 && x < size.x && y >= 0 && y < size.y;
  }
  double operator()(std::int64_t x, std::int64_t y) const { return values[y * size.x + x]; }
};

struct Patch {
  std::int64_t left;
  std::int64_t top;
  std::int64_t right;  // right and bottom are exclusive
  std::int64_t bottom;

  [[nodiscard]] bool has(std::int64_t x, std::int64_t y) const {
    return x >= left && x < right && y >= top && y < bottom;
  }
  [[nodiscard]] Patch grown(std::int64_t margin) const {
    return {left - margin, top - margin, right + margin, bottom + margin};
  }
};

// [1 −2 1] / √6 along both axes, with taps `spacing` pixels apart, wherever the taps fit the frame.
// This keeps the variance of noise that is uncorrelated at that spacing, and cancels smooth
// content.
std::vector<double> details_in(const FrameView& frame, const Patch& patch, std::int64_t spacing);

// Patches spread over the frame, except masked, saturated or noise-free ones.
std::vector<Patch> noisy_patches(const FrameView& frame);

// The noise's deviation, from the patches' variances. Content can only raise a variance, so the
// high ones are left out.
std::optional<double> typical_deviation(std::vector<double> variances);

// The typical deviation of details_in() over the patches.
std::optional<double> detail_deviation(const FrameView& frame, const std::vector<Patch>& patches,
                                       std::int64_t spacing);

}  // namespace triptych::motion
