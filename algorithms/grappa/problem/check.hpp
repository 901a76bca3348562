// Judges a run by the reference, and its image by that of fully sampled k-space.
#pragma once

#include "algorithms/grappa/problem/task.hpp"

namespace triptych::grappa {

// The root mean square difference between the two images, as a share of the latter's.
inline constexpr const char* kImageError = "image_error";

// Every acquired sample must pass through unchanged. In the first and last slices, some filled
// samples are compared with the reference, and two rows of the image with the DFT of the filled
// k-space.
std::unique_ptr<Check> make_check(const Task& task, const Inputs& inputs);

}  // namespace triptych::grappa
