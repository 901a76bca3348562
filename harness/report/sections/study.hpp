// The part of a report that is about one study or sweep.
#pragma once

#include "harness/report/analysis/findings.hpp"
#include "harness/report/document.hpp"

namespace triptych {

// The section's `brief` has no prose, and has verdicts only if some claim could be judged.
Section describe_study(const SharedTable& table, const std::vector<Algorithm>& algorithms);

}  // namespace triptych
