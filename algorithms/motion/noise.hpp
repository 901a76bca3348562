// How noisy a frame is.
#pragma once

#include <span>

#include "backends/extent.hpp"

namespace triptych::motion {

// The deviation of white noise, from the diagonal detail of 2 × 2 pixels. Its median sets edges
// apart, and the rest's root mean square resolves less than a grey level.
double estimate_noise(std::span<const float> frame, const Extent& size);

}  // namespace triptych::motion
