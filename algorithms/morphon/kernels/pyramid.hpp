// The kernels that standardise an image and make its pyramid.
#pragma once

#include "algorithms/morphon/frame.hpp"
#include "algorithms/pyramid/pyramid.hpp"

namespace triptych::morphon::kernels {

// Partial sums for an image's mean and root mean square. The first pixel's value is subtracted, so
// that a constant image gives exactly 0.
struct Tally {
  static constexpr const char* kName = "tally";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    double sum = 0;
    double squares = 0;
    for (int i = frame.grid.index(place); i < frame.other.count(); i += frame.grid.count()) {
      const double value = static_cast<double>(frame.source[i]) - frame.source[0];
      sum += value;
      squares += value * value;
    }
    store(frame, place, sum / frame.other.count(), squares / frame.other.count());
  }

  static TRIPTYCH_INLINE void store(const Frame& frame, Place place, double sum, double squares) {
    const Values<2> parts{static_cast<float>(sum), static_cast<float>(std::sqrt(squares))};
    frame.grid.store(parts, frame.target, place);
  }
};

// Merges Tally's partial sums into fewer.
struct Merge {
  static constexpr const char* kName = "merge";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    double sum = 0;
    double squares = 0;
    for (int i = frame.grid.index(place); i < frame.other.count(); i += frame.grid.count()) {
      const double root = frame.source[frame.other.count() + i];
      sum += frame.source[i];
      squares += root * root;
    }
    Tally::store(frame, place, sum, squares);
  }
};

// Scales to mean 0 and deviation 1. The merged sums are read from the field's buffer.
struct Standardise {
  static constexpr const char* kName = "standardise";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    const float root = frame.field[1];
    const float mean = root > 0 ? frame.field[0] / root : 0;
    const float deviation = root * std::sqrt(1 - mean * mean);
    const int index = frame.grid.index(place);
    const float value = frame.source[index] - frame.source[0] - frame.field[0];
    frame.target[index] = deviation > 0 ? value / deviation : 0;
  }
};

// Blurs and subsamples along the axes whose ratio is 2.
struct Reduce {
  static constexpr const char* kName = "reduce";

  // Reduces `value(coordinate)` along one axis.
  template <class Lookup>
  static TRIPTYCH_INLINE float along(const Frame& frame, int axis, int own, const Lookup& value) {
    if (frame.ratio[axis] == 1) return value(own);
    const auto term = [&](int offset) {
      return value(pyramid::mirrored(2 * own + offset, frame.other.sides[axis]));
    };
    return pyramid::binomial(term) / 16;
  }

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    const Place sides = frame.other.sides;
    const auto in_slice = [&](int z) {
      const pyramid::Plane slice{frame.source + frame.other.index({0, 0, z}), sides.x, sides.y};
      if (frame.ratio.x == 2 && frame.ratio.y == 2)
        return pyramid::reduced<float>(slice, place.x, place.y);
      return along(frame, 1, place.y, [&](int y) {
        return along(frame, 0, place.x, [&](int x) { return slice.inside(x, y); });
      });
    };
    frame.target[frame.grid.index(place)] =
        D == 3 ? along(frame, 2, place.z, in_slice) : in_slice(0);
  }
};

}  // namespace triptych::morphon::kernels
