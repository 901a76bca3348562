// How noisy frames are: the deviation of a pixel's noise, whether or not its neighbours share it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "backends/extent.hpp"

namespace triptych::motion {

// Estimates from one frame. Returns nullopt if the noise cannot be told from the content.
std::optional<double> estimate_noise(std::span<const float> frame, const Extent& size);

// Returns one frame of a sequence, and may store it in `scratch`.
using ReadFrame =
    std::function<std::span<const float>(std::int64_t index, std::vector<float>& scratch)>;

// Estimates from a frame near a sequence's middle and a few around it. Frames that are dropped,
// dark or garbled are skipped.
std::optional<double> estimate_noise(const ReadFrame& read, std::int64_t frames,
                                     const Extent& size);

}  // namespace triptych::motion
