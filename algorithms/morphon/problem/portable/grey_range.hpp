// The values of an image that are black and white in 8 bits.
#pragma once

#include <algorithm>

#include "backends/array_view.hpp"

namespace triptych::morphon {

using GreyRange = std::ranges::minmax_result<float>;

// Bytes keep their levels, unless they are a mask of 0 and 1.
GreyRange grey_range_of(ArrayView<const float> image);

}  // namespace triptych::morphon
