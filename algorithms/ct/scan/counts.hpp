// Whether a scan is raw counts or line integrals, and its calibration if it is counts.
#pragma once

#include <string>
#include <vector>

#include "algorithms/common/inputs.hpp"

namespace triptych::ct {

// The columns and rows of [view][v][u], or of [view][u]. Throws `bad_input` for any other shape.
Extent detector_of(const Layout& scan, const std::string& path);

// By `flat` or `air`. Throws `bad_input` if both are given.
bool is_given_as_counts(const Settings& given);

// Uses the inputs `flat` and `dark`, each an image or a stack to be averaged, or the level `air` in
// place of a flat field. With neither `flat` nor `air`, the scan must already be line integrals.
// Returns warnings.
std::vector<std::string> calibrate_scan(Array& scan, const Settings& given, const Inputs& files);
std::vector<std::string> calibrate_scan_in_file(Sequence& scan, const Settings& given,
                                                const Inputs& files);

}  // namespace triptych::ct
