// The definition of SART, against which every variant is checked. It works in float64, and keeps
// the volume in float32 between updates.
#pragma once

#include <span>
#include <vector>

#include "algorithms/sart/options.hpp"

namespace triptych::sart {

struct Outcome {
  std::vector<float> volume;
  std::vector<double> residuals;  // of each iteration
};

Outcome reference_outcome(const Options& options, std::span<const float> scan,
                          std::int64_t iterations);

}  // namespace triptych::sart
