// The two ways from local phase to a displacement.
#pragma once

#include <cstdint>

namespace triptych::morphon {

enum class Method : std::uint8_t {
  // Log-normal filters. The fixed image's structure tensor weighs their evidence, and certainty
  // weighs each update and the smoothing of the field.
  slides,
  // Gabor filters. Each one's evidence counts along its own direction, and every update and every
  // pixel of the field counts alike. Its short reach keeps a strong edge from swamping the weak
  // texture beside it, which in a volume is most of what there is.
  compact,
};

// A filter's radius, in pixels.
constexpr int reach_of(Method method) {
  return method == Method::slides ? 4 : 2;
}

// The number of taps in one filter.
constexpr int tap_count(Method method, int dimensions) {
  const int width = 2 * reach_of(method) + 1;
  return dimensions == 2 ? width * width : width * width * width;
}

}  // namespace triptych::morphon
