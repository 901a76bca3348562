// The particles, laid onto their references. Both derivers refer to the task.
#pragma once

#include "algorithms/align/problem/task.hpp"

namespace triptych::align {

// Resamples each particle bilinearly. Pixels from outside its image get its mean.
std::unique_ptr<Deriver> make_aligned(const Task& task, const Inputs& inputs);
// The mean aligned particle for each reference, or zeros if no particle matched it.
std::unique_ptr<Deriver> make_averages(const Task& task, const Inputs& inputs);

}  // namespace triptych::align
