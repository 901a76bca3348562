// The part of a report that sets Triptych beside other programs, from the rows that harness/peers
// adds to a run.
#pragma once

#include "harness/report/document.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

// It has no body for a run without such rows.
Section describe_peers(const StoredRun& run);

}  // namespace triptych
