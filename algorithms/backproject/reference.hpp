// The definition of back-projection, in float64, against which every variant is checked.
#pragma once

#include "algorithms/backproject/backproject.hpp"
#include "algorithms/element_check.hpp"

namespace triptych::backproject {

// A sample is discontinuous at the detector's edge. If a voxel lands within float32's rounding of
// that, its bounds cover both sides.
ElementCheck::Bounds reference_voxel(const Options& options, std::span<const float> views,
                                     std::int64_t voxel);

}  // namespace triptych::backproject
