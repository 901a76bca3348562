// Data-centre GPUs run graphics on only a few of their processors. This tells such a card from a
// shader that is slow for reasons of its own.
#pragma once

#include "backends/gl/device.hpp"

namespace triptych::gl {

// How many times longer plain arithmetic takes in a fragment shader than in a compute shader.
double measure_fragment_slowdown(Device& device);

}  // namespace triptych::gl
