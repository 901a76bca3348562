// What SART under CUDA and under OpenGL have in common.
#pragma once

#include <numeric>
#include <vector>

#include "algorithms/sart/sart.hpp"

namespace triptych::sart {

// How many threads share a ray, given the block's width. A view has too few rays to fill a GPU, and
// samples lie closer together along a ray than from one ray to the next.
inline int lanes_per_ray(backproject::Design design, std::int64_t block_width) {
  return design == backproject::Design::batched ? static_cast<int>(std::gcd(block_width, 8)) : 1;
}

inline std::vector<Knob> gpu_knobs(backproject::Design design) {
  const bool shared_rays = design == backproject::Design::batched;
  return {backproject::main_block_knob(),
          block_knob(shared_rays ? "64x1" : "16x16", kProjectStage)};
}

}  // namespace triptych::sart
