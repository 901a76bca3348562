// Judges a seeded sample of the matches, and counts how many of all are the true ones.
#pragma once

#include "algorithms/align/problem/task.hpp"

namespace triptych::align {

inline constexpr const char* kRightMatches = "right_matches";  // the reference and the mirror
inline constexpr const char* kRightPoses = "right_poses";      // and the angle and the shift too
inline constexpr const char* kAngleError = "angle_error";  // the right matches' median, in degrees

// Whether the reference can try every pose of the sampled particles in a second or so.
bool is_comparable(const Task& task);
// A comparable task that runs the same kernels.
Task stand_in_for(const Task& task);

std::unique_ptr<Check> make_check(Task task, const Inputs& inputs);

std::vector<std::string> warnings_about_matches(const Task& task, std::span<const float> table);

}  // namespace triptych::align
