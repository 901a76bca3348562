// All algorithms on the three backends, as one figure and as a table.
#pragma once

#include <vector>

#include "harness/report/analysis/overview.hpp"
#include "harness/report/document.hpp"

namespace triptych {

// Nothing is drawn for a single time.
Drawing draw_overview(const std::vector<ProblemTimes>& problems,
                      const std::vector<StoredRun>& runs);
// Its columns are the algorithm, the problem, and each backend of each run.
Table tabulate_overview(const std::vector<ProblemTimes>& problems,
                        const std::vector<StoredRun>& runs);

}  // namespace triptych
