// The chart of each algorithm's time on each backend, and the labels that its table shares.
#pragma once

#include <functional>

#include "harness/report/analysis/overview.hpp"
#include "harness/report/figures/sheet.hpp"

namespace triptych {

// "cuda", or "gl, in software"
std::string backend_label(Backend backend, const StoredRun& run);

// "37.5 ms", or "808 s†, plain"
std::string time_label(const BackendTime& time);

// Returns what draws the chart on a sheet of either width.
std::function<void(Sheet&)> overview_chart(const std::vector<ProblemTimes>& problems,
                                           const std::vector<StoredRun>& runs);

}  // namespace triptych
