// Judges fields. A small synthetic problem's is compared with the reference's at every pixel. Any
// other is only scored, and its kernels are checked on a stand-in.
#pragma once

#include <utility>

#include "algorithms/morphon/image.hpp"
#include "algorithms/morphon/problem/task.hpp"

namespace triptych::morphon {

// Null unless the reference can reproduce the task's result, quickly and to within rounding.
using Expected = std::shared_ptr<const Image<Vec3d>>;
Expected expected_field(const Task& task);

// A task that runs the same kernels, and has an expected field.
std::pair<Task, Expected> stand_in_for(const Task& task);

std::unique_ptr<Check> make_check(const Task& task, const Inputs& inputs, Expected expected);

}  // namespace triptych::morphon
