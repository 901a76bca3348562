// A user's problem file as an algorithm.
#pragma once

#include "harness/kernels/problem/problem_file.hpp"

namespace triptych {

// It has no variants yet.
Algorithm algorithm_of(const ProblemFile& file);

}  // namespace triptych
