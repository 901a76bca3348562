// A slice of the head phantom, as a ring of coils receives it, with a little noise.
#pragma once

#include "algorithms/grappa/problem/task.hpp"

namespace triptych::grappa {

// Each slice's lattice lies one line further on.
Mask synthetic_mask(const Task& task, std::int64_t slice);
// Fully sampled, [coil][ky][kx].
std::vector<Phasor> synthetic_slice(const Task& task, std::int64_t slice);
Array synthetic_kspace(const Task& task);

}  // namespace triptych::grappa
