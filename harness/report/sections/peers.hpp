// The part of a report that sets Triptych beside other programs, from the rows that harness/peers
// adds to a run.
#pragma once

#include "harness/report/document.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

// The section is empty if the run has no such rows.
Section describe_peers(const StoredRun& run);

}  // namespace triptych
