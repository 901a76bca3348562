// Views that were left out of the middle of a scan, which then is not evenly spaced.
#pragma once

#include <optional>

#include "algorithms/ct/scan/sinogram.hpp"

namespace triptych::ct {

// Whether the distance `step` between two views is much more than the `usual` one nearby. Only an
// excess above `negligible` counts.
bool is_jump(double step, double usual, double negligible);

// The first view that the object reaches by a jump. Noise can hide a gap of a few views, and none
// is found within eight views of either end.
std::optional<std::int64_t> find_view_after_gap(const Sinogram& sinogram, double negligible);

}  // namespace triptych::ct
