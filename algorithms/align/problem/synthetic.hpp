// Images whose right matches are known.
#pragma once

#include "algorithms/align/problem/task.hpp"

namespace triptych::align {

// A random reference, mirror and angle, and a centre on the grid of shifts.
Match true_match(const Task& task, std::int64_t particle);

Array synthetic_references(const Task& task);
Array synthetic_particles(const Task& task);

}  // namespace triptych::align
