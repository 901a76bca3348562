// The definition of FDK, in float64 and with no FFT, against which every variant is checked.
#pragma once

#include <span>
#include <vector>

#include "algorithms/ct/scan/scan_values.hpp"
#include "algorithms/element_check.hpp"
#include "algorithms/fdk/options.hpp"

namespace triptych::fdk {

// A sample is discontinuous at the detector's edge and, with nearest interpolation, between pixels.
// If a voxel lands within float32's rounding of a discontinuity, its bounds cover both sides.
std::vector<ElementCheck::Bounds> reference_voxels(const Options& options,
                                                   const ct::ScanValues& scan,
                                                   std::span<const std::int64_t> voxels);

}  // namespace triptych::fdk
