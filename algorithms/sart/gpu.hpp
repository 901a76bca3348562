// What SART under CUDA and under OpenGL have in common.
#pragma once

#include <numeric>
#include <vector>

#include "algorithms/backproject/runs.hpp"
#include "algorithms/sart/sart.hpp"

namespace triptych::sart {

// How many threads share a ray, given the block's width. A view has too few rays to fill a GPU, and
// samples lie closer together along a ray than from one ray to the next.
inline int lanes_per_ray(backproject::Design design, std::int64_t block_width) {
  return design == backproject::Design::batched ? static_cast<int>(std::gcd(block_width, 8)) : 1;
}

inline std::vector<Knob> plain_knobs() {
  return {backproject::main_block_knob(), block_knob("16x16", kProjectStage)};
}

// With few views in a pass, the volume's memory binds, and that lies along x.
inline std::vector<Knob> tuned_knobs(const Settings& defaults) {
  std::vector<Knob> knobs = backproject::run_knobs(defaults.with({{"thread-order", "x"}}));
  for (Knob& knob : knobs) knob.depends_on.clear();  // A subset's views are always far apart.
  knobs.push_back(block_knob("64x1", kProjectStage));
  return knobs;
}

}  // namespace triptych::sart
