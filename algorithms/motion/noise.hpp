// How noisy a frame is.
#pragma once

#include <span>

#include "backends/extent.hpp"

namespace triptych::motion {

// The deviation of white noise, by the median of the diagonal detail in blocks of 2 × 2 pixels
// (Donoho and Johnstone, 1994). Flat blocks are masked or saturated, and do not count.
double estimate_noise(std::span<const float> frame, const Extent& size);

}  // namespace triptych::motion
