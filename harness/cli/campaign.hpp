// Measures the cases of sweeps and studies into a run folder, and resumes where it left off.
#pragma once

#include <string>
#include <vector>

#include "harness/cli/request.hpp"
#include "harness/measure/measurer.hpp"
#include "harness/results/run_folder.hpp"

namespace triptych {

// The cases of one table.
struct Plan {
  TableRecord record;
  const Algorithm* algorithm = nullptr;
  Effort effort;
  std::vector<Case> cases;

  // Only a study has these.
  std::string study_text;
  std::string published_text;
  std::vector<std::string> points;  // one for each case
};

// The flags that run_campaign reads.
std::vector<Flag> campaign_flags();

// Ends with the report, or with --dry-run only lists the cases. Returns the exit status.
int run_campaign(const Request& request, Measurer& measurer, const std::vector<Plan>& plans);

}  // namespace triptych
