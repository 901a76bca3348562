#include "algorithms/morphon/problem/portable/grey_range.hpp"

#include <cmath>

#include "backends/support/portable.hpp"
#include "backends/values.hpp"

namespace triptych::morphon {

GreyRange grey_range_of(ArrayView<const float> image) {
  const ValueRange range = range_of_values(image);
  if (range.min < 0 || range.max <= 1 || range.max > 255) return {range.min, range.max};
  const float* const pixels = image.data();
  const auto is_fraction = [=] TRIPTYCH_HOST_DEVICE(std::int64_t i) {
    return pixels[i] == std::floor(pixels[i]) ? 0 : 1;
  };
  if (sum_over<std::int64_t>(image.memory(), std::ssize(image), is_fraction) == 0) return {0, 255};
  return {range.min, range.max};
}

}  // namespace triptych::morphon
