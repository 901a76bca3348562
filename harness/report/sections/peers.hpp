// The part of a report that sets Triptych beside other programs, from the rows that harness/peers
// adds to a run.
#pragma once

#include "harness/report/document.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

// The section is empty if the run has no such rows.
Section describe_peers(const StoredRun& run);

// For each algorithm and peer, the problem on which Triptych's `tuned` does least well against the
// peer on the same device.
Table tabulate_closest_contests(const StoredRun& run);

}  // namespace triptych
