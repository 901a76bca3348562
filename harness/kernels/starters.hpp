// The files that a user starts from, which are built in from examples/.
#pragma once

#include "algorithms/algorithm.hpp"
#include "harness/system/file.hpp"

namespace triptych {

// Neither replaces a file, and both throw `bad_input`.

// A short kernel that passes, under a description of the algorithm's contract.
void write_starter_kernel(const Algorithm& algorithm, const Path& path);
// A problem with a kernel for each backend, named after its folder. Returns its problem file.
Path write_starter_problem(const Path& folder, const std::vector<Algorithm>& built_in);

}  // namespace triptych
