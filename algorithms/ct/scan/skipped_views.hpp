// Views that were left out of the middle of a scan, which then is not evenly spaced.
#pragma once

#include <optional>

#include "algorithms/ct/scan/sinogram.hpp"

namespace triptych::ct {

// The first view at which the object has turned much farther than between the views around it.
// Only a distance above `negligible` counts. Noise can hide a gap of a few views, and none is found
// within eight views of either end.
std::optional<std::int64_t> find_view_after_gap(const Sinogram& sinogram, double negligible);

}  // namespace triptych::ct
