// FDK takes every line through the volume to have been measured. These are the signs that some were
// not.
#pragma once

#include <string>
#include <vector>

#include "algorithms/fdk/options.hpp"

namespace triptych::fdk {

// As warnings.
std::vector<std::string> doubts_about(const Options& options);

}  // namespace triptych::fdk
