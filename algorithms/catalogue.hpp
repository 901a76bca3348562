// The algorithms that Triptych ships.
#pragma once

#include <vector>

#include "algorithms/algorithm.hpp"

namespace triptych {

// cmake/algorithms.cmake generates this from the list in algorithms/CMakeLists.txt.
std::vector<Algorithm> all_algorithms();

}  // namespace triptych
