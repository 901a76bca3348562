// The whole command line, for any list of algorithms.
#pragma once

#include <span>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace triptych {

// Returns the exit status.
int run_program(const std::vector<Algorithm>& algorithms, std::span<char*> arguments);

}  // namespace triptych
