// The part of a report that is about one study or sweep.
#pragma once

#include "harness/report/analysis/findings.hpp"
#include "harness/report/document.hpp"

namespace triptych {

// Its brief has no prose, and no verdicts unless some claim could be judged.
Section describe_study(const SharedTable& table, const std::vector<Algorithm>& algorithms);

}  // namespace triptych
