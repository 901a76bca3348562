// What a kernel works on. Values are planar, [channel][z][y][x], at the size of the step's grid.
#pragma once

#include "algorithms/morphon/method.hpp"
#include "algorithms/morphon/pixel.hpp"
#include "backends/extent.hpp"

namespace triptych::morphon {

using Place = Vec3<int>;

TRIPTYCH_INLINE int clamped(int value, int side) {
  const int last = side - 1;
  const int positive = value < 0 ? 0 : value;
  return positive > last ? last : positive;
}

TRIPTYCH_INLINE Place unit_along(int axis) {
  return {axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0};
}

struct Grid {
  Place sides;

  static Grid of(const Extent& size) {
    return {Vec3<std::int64_t>{size.x, size.y, size.z}.as<int>()};
  }
  [[nodiscard]] Extent extent() const { return {sides.x, sides.y, sides.z}; }

  [[nodiscard]] TRIPTYCH_INLINE int count() const { return sides.x * sides.y * sides.z; }
  [[nodiscard]] TRIPTYCH_INLINE int index(Place at) const {
    return (at.z * sides.y + at.y) * sides.x + at.x;
  }
  [[nodiscard]] TRIPTYCH_INLINE int clamped_index(Place at) const {
    return index({clamped(at.x, sides.x), clamped(at.y, sides.y), clamped(at.z, sides.z)});
  }
  [[nodiscard]] TRIPTYCH_INLINE bool has(Place at) const {
    return at.x < sides.x && at.y < sides.y && at.z < sides.z;
  }

  template <class Loaded>
  [[nodiscard]] TRIPTYCH_INLINE Loaded load(const float* planes, Place at) const {
    Loaded values{};
    TRIPTYCH_UNROLL
    for (int i = 0; i < Loaded::kSize; ++i) values[i] = planes[i * count() + index(at)];
    return values;
  }

  template <int kCount>
  TRIPTYCH_INLINE void store(const Values<kCount>& values, float* planes, Place at) const {
    TRIPTYCH_UNROLL
    for (int i = 0; i < kCount; ++i) planes[i * count() + index(at)] = values[i];
  }
};

// The square or cube of a filter's taps.
template <int D, Method M>
struct Stencil {
  static constexpr int kReach = reach_of(M);
  static constexpr int kWidth = 2 * kReach + 1;
  static constexpr int kRows = tap_count(M, D) / kWidth;
  static constexpr int kPairs = kFilters<D> / 2;  // of filters

  // A filter's tap at −o is the conjugate of that at o. Folded taps are the rows up to the middle
  // one, with the middle tap halved and zeros after it. Each serves the pixels at x − o and x + o.
  static constexpr int kFoldedRows = kRows / 2 + 1;

  // The offset of the first tap in a row.
  static TRIPTYCH_INLINE Place offset_of_row(int row) {
    return {-kReach, row % kWidth - kReach, D == 3 ? row / kWidth - kReach : 0};
  }
};

// One tap of each of two filters.
struct alignas(16) TapPair {
  Phasor first;
  Phasor second;
};

// The pixels that one thread of a tuned GPU kernel takes along an axis.
inline constexpr int kRun = 4;

// A step's parameters. gl/frame.glsl has the same layout.
struct Shape {
  Grid grid;             // a kernel runs for each of its pixels
  Grid other;            // the source's or the field's grid, if it differs from `grid`
  Place ratio{1, 1, 1};  // fine pixels per coarse pixel
  int channels = 1;

  int radius = 0;  // of a blur or a filter

  // For blurs only.
  int axis = 0;
  int in_plane = 0;       // 1 if the blur runs along x as well as y
  int middle_weight = 0;  // offset in the tables, with kRun zeros beyond each end

  Vec3f displacement_factor{1, 1, 1};
  float certainty_factor = 1;
  Vec3f stiffness;  // see increment_of()

  int source_offset = 0;
  int target_offset = 0;
  int moving_offset = 0;
};

struct Frame : Shape {
  const float* source;
  float* target;
  const float* moving;
  const float* responses;  // the fixed image's
  const float* tensor;
  float* field;         // an Estimate
  const float* tables;  // the taps as [tap][filter], and then the Gaussians

  template <int D>
  [[nodiscard]] TRIPTYCH_INLINE const TapPair* taps_at(int tap) const {
    return reinterpret_cast<const TapPair*>(tables) + tap * (kFilters<D> / 2);
  }
  [[nodiscard]] TRIPTYCH_INLINE const float* weights() const { return tables + middle_weight; }
};

}  // namespace triptych::morphon
