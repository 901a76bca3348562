// Judges holograms.
//
// Every hologram must be the one that its drives define. Those are the reference's for SR and for a
// problem that is small and stable, and otherwise the solver's own, whose iterations are then
// checked on a stand-in.
#pragma once

#include "algorithms/hologram/problem/task.hpp"

namespace triptych::hologram {

inline constexpr const char* kPhaseOutput = "phase";
inline constexpr const char* kDrivesOutput = "drives";  // [frame][trap][re, im], padded with zeros
inline constexpr const char* kEfficiency = "efficiency";
inline constexpr const char* kUniformity = "uniformity";

// Whether the reference can follow the task, quickly and to within rounding.
bool is_comparable(const Task& task);
// A comparable task that takes the same kernels.
Task stand_in_for(const Task& task);

std::unique_ptr<Check> make_check(Task task);

}  // namespace triptych::hologram
