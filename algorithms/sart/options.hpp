// The geometry and the settings of a SART reconstruction.
#pragma once

#include <vector>

#include "algorithms/raycast/raycast.hpp"

namespace triptych::sart {

struct Options {
  ct::Grid grid;
  ct::Scan scan;
  double step_voxels = 0.5;
  std::int64_t subset = 1;  // views for each update of the volume
  double relaxation = 0.5;
  bool nonnegative = false;
  double overhang_rows =
      0;  // for an object that is taller than the detector: see ct::overhang_of()

  [[nodiscard]] raycast::Options rays() const {
    return {.grid = grid, .scan = scan, .step_voxels = step_voxels};
  }

  // See residual_per_mm().
  [[nodiscard]] double min_length_mm() const { return smallest(grid.voxel_mm) / 10; }
};

// Rays end at the detector. Returns a view with the same rays, whose detector is moved behind the
// whole volume.
ct::View reaching_through(const ct::Grid& grid, const ct::View& view);

// The order in which views are processed. On a whole turn, successive views are about 137.5° apart:
// the stride through the views, sorted by angle, is the golden section of their count.
std::vector<std::int64_t> view_order(const ct::Scan& scan);

// A ray's residual over its length in the volume, and 0 for one that misses. A ray that only grazes
// an edge would turn any noise into a spike, so below `min_length_mm` the result tapers to 0.
template <class Real>
TRIPTYCH_HOST_DEVICE Real residual_per_mm(Real residual, Real length_mm, Real min_length_mm) {
  const Real divisor = std::fmax(length_mm, min_length_mm);
  return residual * (length_mm / divisor) / divisor;
}

}  // namespace triptych::sart
