// The part of a report that is about a tuning.
#pragma once

#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/report/document.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

// Describes a row of the winners' table: "block 32×4, 5.1 ± 0.3 % faster"
std::string describe_outcome(const Row& winner);

// A table for each problem.
Document describe_winners(const std::vector<Row>& winners, const Algorithm& algorithm);

// A line for each tuning in the runs, with its gain.
Table tabulate_gains(const std::vector<StoredRun>& runs, const std::vector<Algorithm>& algorithms);

// With a heat map for each kernel of each variant, its knobs' effects and the search's progress.
Section describe_tuning(const StoredRun& run, const TableRecord& record,
                        const Algorithm& algorithm);

}  // namespace triptych
