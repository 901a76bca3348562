// The part of a report that is about one study or sweep.
#pragma once

#include "harness/report/analysis/findings.hpp"
#include "harness/report/document.hpp"

namespace triptych {

// The section's `brief` has no prose and one table, and verdicts only if some claim was decided.
//
// If the study has the series `baseline`, by its label or as "cpu plain", the speed-ups over it are
// added. With an empty `baseline`, a sweep gets those over its first series.
Section describe_study(const SharedTable& table, const std::vector<Algorithm>& algorithms,
                       const std::string& baseline);

// What can be a `baseline` for this table.
std::vector<std::string> baselines_of(const SharedTable& table,
                                      const std::vector<Algorithm>& algorithms);

}  // namespace triptych
