// The part of a report that sets kernels against their devices' ceilings.
#pragma once

#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/report/document.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

struct NamedCeilings {
  std::string device;
  Amounts ceilings;
};

Table ceilings_table(const std::vector<NamedCeilings>& devices);

// The section is empty if the run measured no ceilings.
Section describe_ceilings(const StoredRun& run, const std::vector<Algorithm>& algorithms);

}  // namespace triptych
