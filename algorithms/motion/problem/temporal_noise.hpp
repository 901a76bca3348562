// Noise, from what differs between two frames once their motion is taken out.
#pragma once

#include "algorithms/motion/problem/patches.hpp"

namespace triptych::motion {

// The noise's deviation, even if neighbouring pixels are correlated. Motion that cannot be tracked
// inflates it. Returns nullopt if the frames are identical.
std::optional<double> noise_between(const FrameView& frame, const FrameView& other);

}  // namespace triptych::motion
