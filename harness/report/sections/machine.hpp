// What runs were built with, and what they ran on.
#pragma once

#include <vector>

#include "harness/report/document.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

Section describe_machines(const std::vector<StoredRun>& runs);

// Each row is a fact that differs, and its two values.
std::vector<Cells> list_differences(const StoredRun& one, const StoredRun& other);

// "700 W", or "capped at 200 W of 700 W". Empty where it is not known.
std::string describe_power_limit(const GpuLimits& limits);

}  // namespace triptych
