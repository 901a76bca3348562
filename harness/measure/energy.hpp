// The energy of one computation, from a GPU's own counter.
#pragma once

#include "algorithms/common/variant.hpp"

namespace triptych {

// The counter moves seldom, so this repeats the job's computing for most of a second. The result is
// the whole card's energy, with what it takes when idle. `compute_ms` is the time of one repeat.
double energy_of_computing_mj(Device& device, Job& job, double compute_ms);

}  // namespace triptych
