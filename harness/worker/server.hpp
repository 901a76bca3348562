// The worker's own side: it does what its parent asks, until the parent goes.
#pragma once

#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace triptych {

// A worker's program is started with this word, the number of its socket, and that of its GPU.
inline constexpr const char* kWorkerCommand = "worker";

// `words` is that whole command line.
void serve_as_worker(const std::vector<Algorithm>& algorithms,
                     const std::vector<std::string>& words);

}  // namespace triptych
