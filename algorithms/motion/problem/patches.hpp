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
  std::int64_t right;  // both ends are past the last pixel
  std::int64_t bottom;

  [[nodiscard]] bool has(std::int64_t x, std::int64_t y) const {
    return x >= left && x < right && y >= top && y < bottom;
  }
  [[nodiscard]] Patch grown(std::int64_t margin) const {
    return {left - margin, top - margin, right + margin, bottom + margin};
  }
};

// [1 −2 1] / √6 along both axes, with taps `spacing` pixels apart, wherever that fits the frame.
// It keeps the variance of noise that pixels so far apart do not share, and cancels smooth content.
std::vector<double> details_in(const FrameView& frame, const Patch& patch, std::int64_t spacing);

// Spread over the frame, without those that are masked, saturated or clean.
std::vector<Patch> noisy_patches(const FrameView& frame);

// From the patches' variances. Content only ever adds to one, so the high ones are left out.
std::optional<double> typical_deviation(std::vector<double> variances);

// Of the patches' details at that spacing.
std::optional<double> detail_deviation(const FrameView& frame, const std::vector<Patch>& patches,
                                       std::int64_t spacing);

}  // namespace triptych::motion
