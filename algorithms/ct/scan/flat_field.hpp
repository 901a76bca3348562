// From a detector's raw counts to line integrals: −ln((counts − dark) / (flat − dark)).
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

#include "algorithms/common/inputs.hpp"

namespace triptych::ct {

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

// From the inputs `flat` and `dark`, or the level `air`. Throws `bad_input`.
FlatField flat_field_of(const Extent& detector, const Settings& given, const Inputs& files);

Repairs to_line_integrals(ArrayView<float> counts, const FlatField& field);
// Reads the counts once, and makes the sequence give line integrals, and their peak, from then on.
// `on_counts` gets the counts as they are read, in parts of whole views.
Repairs to_line_integrals(Sequence& counts, const FlatField& field,
                          const std::function<void(std::span<const float>)>& on_counts);

}  // namespace triptych::ct
