// The passes over a whole scan, for one that lies on a CUDA device. Only their digests reach the
// host.
#pragma once

#include <vector>

#include "algorithms/ct/padding.hpp"
#include "algorithms/ct/scan/flat_field.hpp"

namespace triptych::ct {

// For each view, the mean of each band of rows, as [view][column][band].
std::vector<float> mean_rows_on_device(const float* scan, const Extent& detector,
                                       std::int64_t views,
                                       const std::vector<std::vector<std::int64_t>>& bands);

// For each of the views, a profile along the columns and then one along the rows. A profile is the
// greatest of the means over `bands` equal bands across it.
std::vector<float> profiles_on_device(const float* scan, const Extent& detector,
                                      std::span<const std::int64_t> views, std::int64_t bands);

Repairs to_line_integrals_on_device(ArrayView<float> scan, const FlatField& field);

ViewSource pad_views_on_device(const Strips& views, const Extent& detector, const Padding& padding,
                               std::span<const float> falloff);

}  // namespace triptych::ct
