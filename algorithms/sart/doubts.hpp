// SART takes the volume to hold all that a ray meets. These are the signs that it does not.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "algorithms/sart/options.hpp"

namespace triptych::sart {

// As warnings. `scan` is empty for a phantom, which always fits its volume.
std::vector<std::string> doubts_about(const Options& options, std::span<const float> scan);

}  // namespace triptych::sart
