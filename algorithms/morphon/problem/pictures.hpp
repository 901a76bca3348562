// Pictures derived from a field. The whole field arrives in one batch.
#pragma once

#include "algorithms/morphon/problem/task.hpp"

namespace triptych::morphon {

// moving(x + d(x)), in the moving image's own values.
std::unique_ptr<Deriver> make_warped(const Task& task, const Inputs& inputs);

// Four panels from 0 to 1, of a volume's middle slice: the images' difference before and after, the
// warped image, and the field as a bent grid drawn over its magnitude.
Layout overview_layout(const Task& task);
std::unique_ptr<Deriver> make_overview(const Task& task, const Inputs& inputs);

}  // namespace triptych::morphon
