// From a detector's raw counts to line integrals: −ln((counts − dark) / (flat − dark)).
#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "algorithms/common/inputs.hpp"

namespace triptych::ct {

// The columns and rows of [view][v][u], or of [view][u]. Throws `bad_input` for any other shape.
Extent detector_of(const Layout& scan, const std::string& path);

// A pixel that is no brighter in the flat field than in the dark. It takes the mean of the nearest
// live ones on either side. At a row's end those are the same, and in a dead row they are itself.
struct DeadPixel {
  std::int64_t pixel;
  std::int64_t left;
  std::int64_t right;
};

struct FlatField {
  std::int64_t columns = 0;
  std::vector<double> dark;
  std::vector<double> beam;  // what each pixel counts with no object, above the dark level
  std::vector<DeadPixel> dead;
};

// How many counts were at or below the dark level.
struct Repairs {
  std::int64_t filled = 0;   // lone ones, which are interpolated
  std::int64_t clamped = 0;  // the others, which get the scan's smallest positive transmission
};

TRIPTYCH_HOST_DEVICE inline float transmission_of(float count, double dark, double beam) {
  const double most = std::numeric_limits<float>::max() / 2;
  return static_cast<float>(std::clamp(beam > 0 ? (count - dark) / beam : 1, 0.0, most));
}

// Uses the inputs `flat` and `dark`, each an image or a stack to be averaged, or the level `air` in
// place of a flat field. With neither `flat` nor `air`, the scan must already be line integrals.
// Returns warnings.
std::vector<std::string> calibrate_scan(Array& scan, const Settings& given, const Inputs& files);

}  // namespace triptych::ct
