// Whether a separate calibration belongs to the scan.
//
// Neighbouring samples of all coils predict one another by weights that depend on the coils, and
// hardly on the contrast or the scale. The calibration's weights must therefore predict the scan's
// acquired samples about as well as the scan's own weights do.
#pragma once

#include "algorithms/grappa/problem/validation.hpp"

namespace triptych::grappa {

// Throws `bad_input`, with the cause.
void require_consistent_calibration(const ScanSlice& slice);

}  // namespace triptych::grappa
