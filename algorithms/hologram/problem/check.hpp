// Judges holograms.
//
// A hologram must match the one computed from its drives. For SR and for small, stable problems the
// drives come from the reference. Otherwise they are the solver's own, and its iterations are
// checked on a stand-in problem.
#pragma once

#include "algorithms/hologram/problem/task.hpp"

namespace triptych::hologram {

inline constexpr const char* kPhaseOutput = "phase";
inline constexpr const char* kDrivesOutput = "drives";  // [frame][trap][re, im], padded with zeros
inline constexpr const char* kEfficiency = "efficiency";
inline constexpr const char* kUniformity = "uniformity";

// Whether the reference can reproduce the task's result, quickly and to within rounding.
bool is_comparable(const Task& task);
// A comparable task that runs the same kernels.
Task stand_in_for(const Task& task);

std::unique_ptr<Check> make_check(Task task);

}  // namespace triptych::hologram
