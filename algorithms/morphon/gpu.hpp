// What cuda and gl share in running a step.
#pragma once

#include "algorithms/morphon/schedule.hpp"

namespace triptych::morphon {

// The threads of a block that filters a tile.
inline constexpr int kTileColumns = 32;
inline constexpr int kTileRows = 8;

// The tile of a block that blurs in a plane. Under CUDA, its rows depend on the level.
inline constexpr int kPlaneColumns = 64;
inline constexpr int kPlaneRows = 8;

// The stride between threads' first pixels, when each takes kRun pixels along `axis`.
TRIPTYCH_INLINE Place run_along(int axis) {
  return Place{1, 1, 1} + (kRun - 1) * unit_along(axis);
}

inline Extent threads_for_runs(const Grid& grid, int axis) {
  const Place runs = run_along(axis);
  return {ceil_div(grid.sides.x, runs.x), ceil_div(grid.sides.y, runs.y),
          ceil_div(grid.sides.z, runs.z)};
}

// In 2D each thread takes one pixel: the filters are short, and coarse levels have too few pixels
// to keep a GPU busy otherwise.
inline Extent threads_for_filter(const Grid& grid, int dimensions) {
  return dimensions == 2 ? grid.extent() : threads_for_runs(grid, 2);
}

// Along x, neighbouring threads already share what they read, and runs would only scatter their
// reads.
inline kernels::Any kernel_for_gpu(const Step& step) {
  const bool along_x =
      std::holds_alternative<kernels::BlurAndStore>(step.kernel) && step.shape.axis == 0;
  return along_x ? kernels::Blur{} : step.kernel;
}

}  // namespace triptych::morphon
