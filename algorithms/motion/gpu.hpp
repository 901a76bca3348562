// What cuda and gl share in running a step.
#pragma once

#include "algorithms/motion/kernels.hpp"
#include "backends/extent.hpp"

namespace triptych::motion {

// The tile that one block computes in a fused kernel, whatever the block's shape. Its patches fit
// the 32 KiB of shared memory that every OpenGL device has. Under CUDA, its rows are a knob.
inline constexpr Extent kGpuTile{32, 16};

inline bool works_in_tiles(const kernels::Any& kernel) {
  return std::visit([]<class Kernel>(Kernel) { return std::is_base_of_v<kernels::Fused, Kernel>; },
                    kernel);
}

inline Extent threads_for(const kernels::Any& kernel, const Extent& target, const Extent& block,
                          const Extent& tile = kGpuTile) {
  if (!works_in_tiles(kernel)) return target;
  return {ceil_div(target.x, tile.x) * block.x, ceil_div(target.y, tile.y) * block.y};
}

}  // namespace triptych::motion
