// The definition of ray casting, in float64, against which every variant is checked.
#pragma once

#include <span>

#include "algorithms/raycast/raycast.hpp"

namespace triptych::raycast {

double reference_integral(const Options& options, std::span<const float> volume,
                          const ct::Segment& ray);

}  // namespace triptych::raycast
