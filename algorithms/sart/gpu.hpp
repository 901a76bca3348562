// What SART under CUDA and under OpenGL have in common.
#pragma once

#include <numeric>
#include <vector>

#include "algorithms/backproject/runs.hpp"
#include "algorithms/raycast/rays.hpp"
#include "algorithms/sart/sart.hpp"

namespace triptych::sart {

// How many threads share a ray, given the block's width. A view has too few rays to fill a GPU, and
// samples lie closer together along a ray than from one ray to the next. Each thread sets the ray
// up for itself, so a whole warp pays only where rays are few and long.
inline int lanes_per_ray(backproject::Design design, const Options& options,
                         std::int64_t block_width) {
  if (design != backproject::Design::batched) return 1;
  const bool are_few = options.scan.detector.count() <= 1 << 16;
  const bool are_long = raycast::max_samples_per_ray(options.rays()) >= 1024;
  return static_cast<int>(std::gcd(block_width, are_few && are_long ? 32 : 8));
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
