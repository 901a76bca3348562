// Users' algorithms and kernels, from the copies that runs keep. Nothing is compiled.
#pragma once

#include "algorithms/algorithm.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

// `algorithms`, with every problem, variant and knob that any of the runs has measured.
std::vector<Algorithm> with_stored_kernels(const std::vector<Algorithm>& algorithms,
                                           const std::vector<StoredRun>& runs);

}  // namespace triptych
