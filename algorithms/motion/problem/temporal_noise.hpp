// Noise, from what differs between two frames once their motion is taken out.
#pragma once

#include "algorithms/motion/problem/patches.hpp"

namespace triptych::motion {

// Its deviation, however much of it neighbouring pixels share. Motion that cannot be followed makes
// it too high. There is none if one frame repeats the other.
std::optional<double> noise_between(const FrameView& frame, const FrameView& other);

}  // namespace triptych::motion
