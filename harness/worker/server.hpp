// The worker's side: it serves its parent's calls until the channel closes.
#pragma once

#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace triptych {

// A worker is started as `PROGRAM worker SOCKET GPU`, with a descriptor and a device index.
inline constexpr const char* kWorkerCommand = "worker";

// `words` is that whole command line.
void serve_as_worker(const std::vector<Algorithm>& algorithms,
                     const std::vector<std::string>& words);

}  // namespace triptych
