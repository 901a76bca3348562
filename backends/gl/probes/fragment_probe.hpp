// Data-centre GPUs run graphics on only a few of their processors. This probe shows whether a slow
// fragment shader is due to such a card.
#pragma once

#include "backends/gl/device.hpp"

namespace triptych::gl {

// How many times longer plain arithmetic takes in a fragment shader than in a compute shader.
double measure_fragment_slowdown(Device& device);

}  // namespace triptych::gl
