// Measures one case. Only bad input and cancelling throw: any other error becomes the status. There
// is no `startup` stage.
#pragma once

#include <functional>
#include <optional>

#include "harness/measure/executor.hpp"
#include "harness/measure/run_log.hpp"
#include "harness/measure/sampling/effort.hpp"

namespace triptych {

// The first run is the one whose outputs are saved.
Measurement measure(Executor& executor, const Case& subject, const Effort& effort);

// For a caller that decides on the runs. `take_runs` is called once the case is set up.
Measurement measure_by(Executor& executor, const Case& subject,
                       const std::function<void(RunLog&)>& take_runs);

// Runs once to check the result, or twice for a kernel file. There is no warm-up, so the times
// should not be reported.
Measurement check(Executor& executor, const Case& subject);

// Calls `work`. Returns a measurement without times if it throws, and nothing otherwise.
std::optional<Measurement> catch_fault(const std::function<void()>& work);

}  // namespace triptych
