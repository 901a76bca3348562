// `compare --builds`: two programs take turns at the same cases, in a fresh process each time.
#pragma once

#include <string>
#include <vector>

#include "harness/cli/request.hpp"
#include "harness/report/analysis/comparison.hpp"

namespace triptych {

// A case gets rounds until it is known to be more than `percent` slower, or known not to be. With
// no `stages`, all are compared.
Comparison compare_builds(const Request& request, const std::vector<std::string>& stages,
                          double percent);

}  // namespace triptych
