// Judges a run by the reference.
#pragma once

#include "algorithms/motion/problem/task.hpp"

namespace triptych::motion {

// Compares the first frames: whole if they are small, and otherwise in the middle and in two
// opposite corners. The error is the largest difference, over the largest value.
std::unique_ptr<Check> make_check(const Task& task, const Inputs& inputs);

}  // namespace triptych::motion
