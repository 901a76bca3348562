// Measures the cases of sweeps and studies into a run folder, and resumes where it left off.
#pragma once

#include <vector>

#include "harness/cli/request.hpp"
#include "harness/measure/measurer.hpp"
#include "harness/measure/sampling/deadline.hpp"
#include "harness/results/plan.hpp"

namespace triptych {

// The flags that run_campaign reads.
std::vector<Flag> campaign_flags();

// Ends with the report, or with --dry-run only lists the cases. Returns the exit status.
// Under a deadline, any time that is left goes to the verdicts that are open.
int run_campaign(const Request& request, Measurer& measurer, std::vector<Plan> plans,
                 const Deadline& deadline);

}  // namespace triptych
