// The whole command line, for any list of algorithms.
#pragma once

#include <span>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace triptych {

// Returns the exit status. The program is also its own worker: it is started again, and must then
// come here with the same algorithms.
int run_program(const std::vector<Algorithm>& algorithms, std::span<char*> arguments);

}  // namespace triptych
