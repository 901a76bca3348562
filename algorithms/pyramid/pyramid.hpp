// Image pyramids by the kernel [1 4 6 4 1], for host code and CUDA kernels alike.
//
// Images are stored in float32. `Sum` is the type that their values are added in: float, or int,
// which gives the results of OpenCV's pyrDown and pyrUp. With int, an image to reduce holds whole
// numbers, and one to expand is rounded as it is read.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "backends/support/vec3.hpp"

namespace triptych::pyramid {

// Reflects an index into [0, side), without repeating the edge pixel (OpenCV's BORDER_REFLECT_101).
TRIPTYCH_INLINE int mirrored(int at, int side) {
  if (at >= 0 && at < side) return at;
  const int period = std::max(2 * side - 2, 1);
  const int folded = std::abs(at) % period;
  return folded < side ? folded : period - folded;
}

// The border rule for a coarse pixel's neighbour. It equals mirroring the zero-stuffed image.
TRIPTYCH_INLINE int beside_coarse(int at, int side) {
  return std::min(std::abs(at), side - 1);
}

// The 5 × 5 pixels around one, by their offsets.
struct Neighbours {
  const float* values;
  std::array<int, 5> columns;
  std::array<int, 5> rows;  // the offset of each row

  TRIPTYCH_INLINE float operator()(int across, int down) const {
    return values[rows[down + 2] + columns[across + 2]];
  }
};

// An image, [y][x].
struct Plane {
  const float* values = nullptr;
  int width = 0;
  int height = 0;

  [[nodiscard]] TRIPTYCH_INLINE float inside(int x, int y) const { return values[y * width + x]; }
  [[nodiscard]] TRIPTYCH_INLINE Neighbours around(int x, int y) const {
    Neighbours near{values, {}, {}};
    TRIPTYCH_UNROLL
    for (int i = 0; i < 5; ++i) {
      near.columns[i] = mirrored(x + i - 2, width);
      near.rows[i] = mirrored(y + i - 2, height) * width;
    }
    return near;
  }
  [[nodiscard]] TRIPTYCH_INLINE float to_expand(int x, int y) const {
    return inside(beside_coarse(x, width), beside_coarse(y, height));
  }
};

template <class Sum>
TRIPTYCH_INLINE Sum as_term(float value) {
  return static_cast<Sum>(std::is_integral_v<Sum> ? std::rint(value) : value);
}

template <int kBits>
TRIPTYCH_INLINE float shifted_down(float sum) {
  return sum / (1 << kBits);
}

template <int kBits>
TRIPTYCH_INLINE float shifted_down(int sum) {
  return static_cast<float>((sum + (1 << (kBits - 1))) >> kBits);
}

// The kernel along one axis, of `term(offset)`.
template <class Term>
TRIPTYCH_INLINE auto binomial(const Term& term) {
  return term(-2) + term(2) + 4 * (term(-1) + term(1)) + 6 * term(0);
}

// The kernel on a zero-stuffed row: at a coarse pixel, or half way from it to the next.
template <class Term>
TRIPTYCH_INLINE auto spread(bool half_way, const Term& term) {
  return half_way ? 4 * (term(0) + term(1)) : term(-1) + term(1) + 6 * term(0);
}

// A pixel of the next coarser level.
template <class Sum>
TRIPTYCH_INLINE float reduced(const Plane& fine, int x, int y) {
  const Neighbours near = fine.around(2 * x, 2 * y);
  return shifted_down<8>(binomial([&](int down) {
    return binomial([&](int across) { return static_cast<Sum>(near(across, down)); });
  }));
}

// One of the four fine pixels of a coarse one, whose neighbours `term(across, down)` gives.
template <class Term>
TRIPTYCH_INLINE float expanded(bool right, bool lower, const Term& term) {
  return shifted_down<6>(spread(lower, [&](int down) {
    return spread(right, [&](int across) { return term(across, down); });
  }));
}

}  // namespace triptych::pyramid
