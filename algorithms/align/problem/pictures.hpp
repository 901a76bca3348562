// The particles, laid onto their references. Both derivers refer to the task.
#pragma once

#include "algorithms/align/problem/task.hpp"

namespace triptych::align {

// Each one, bilinearly. What lay outside its image gets its mean.
std::unique_ptr<Deriver> make_aligned(const Task& task, const Inputs& inputs);
// The mean of those for each reference, or zeros for one that none matched.
std::unique_ptr<Deriver> make_averages(const Task& task, const Inputs& inputs);

}  // namespace triptych::align
