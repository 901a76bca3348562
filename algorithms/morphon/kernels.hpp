// The kernels, for cpu and cuda. Each reads the frame's source and writes its target, and has a
// shader function of its `kName`.
//
// One with `at` does all its work at a pixel. One with `finish` is handed its source's values
// there, already filtered or blurred, by a variant that knows a fast way to do that.
#pragma once

#include <variant>

#include "algorithms/morphon/frame.hpp"

namespace triptych::morphon {

// image(at + step). The whole pixels are taken apart, so that the weights lose no digits to them.
template <int D>
TRIPTYCH_INLINE float interpolate(const float* image, const Grid& grid, Place at,
                                  const Values<D>& step) {
  constexpr float kFarthest = 1e6F;
  Values<3> whole{};
  Values<3> share{};
  for (int axis = 0; axis < D; ++axis) {
    const float bounded = std::abs(step[axis]) < kFarthest ? step[axis] : kFarthest;
    whole[axis] = std::floor(bounded);
    share[axis] = bounded - whole[axis];
  }
  const Place low = at + Vec3f{whole[0], whole[1], whole[2]}.as<int>();
  const auto in_row = [&](int y, int z) {
    const float left = image[grid.clamped_index(low + Place{0, y, z})];
    return left + share[0] * (image[grid.clamped_index(low + Place{1, y, z})] - left);
  };
  const auto in_slice = [&](int z) {
    const float top = in_row(0, z);
    return top + share[1] * (in_row(1, z) - top);
  };
  const float front = in_slice(0);
  return D == 2 ? front : front + share[2] * (in_slice(1) - front);
}

namespace kernels {

// Part of an image's mean, and of its root mean square. Both are taken from its first value, so
// that a constant image has exactly none.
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

// Into fewer such parts.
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

// To mean 0 and deviation 1, by the whole tally, which is in the field's place.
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

// [1 4 6 4 1] / 16 at the even pixels, mirrored without repeating the edge.
struct Reduce {
  static constexpr const char* kName = "reduce";

  static TRIPTYCH_INLINE int mirrored(int at, int side) {
    return at < side ? std::abs(at) : 2 * side - 2 - at;
  }

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    constexpr Values<5> kWeights{0.0625F, 0.25F, 0.375F, 0.25F, 0.0625F};
    const Place sides = frame.other.sides;
    float sum = 0;
    for (int k = 0; k < (D == 3 ? 5 : 1); ++k) {
      for (int j = 0; j < 5; ++j) {
        const int z = D == 3 ? mirrored(2 * place.z + k - 2, sides.z) : 0;
        const float* row =
            frame.source + frame.other.index({0, mirrored(2 * place.y + j - 2, sides.y), z});
        const float weight = D == 3 ? kWeights[j] * kWeights[k] : kWeights[j];
        for (int i = 0; i < 5; ++i)
          sum += weight * kWeights[i] * row[mirrored(2 * place.x + i - 2, sides.x)];
      }
    }
    frame.target[frame.grid.index(place)] = sum;
  }
};

struct Clear {
  static constexpr const char* kName = "clear";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    frame.grid.store(Estimate<D>{}, frame.target, place);
  }
};

struct Morph {
  static constexpr const char* kName = "morph";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    const auto step = frame.grid.load<Values<D>>(frame.field, place);
    frame.target[frame.grid.index(place)] = interpolate<D>(frame.moving, frame.grid, place, step);
  }
};

// q(x) = Σ f(o) · I(x − o), for every filter.
struct Filter {
  static constexpr const char* kName = "convolve";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    Responses<D> sums{};
    for (int tap = 0; tap < kTapRows<D> * kWidth; ++tap) {
      const Place offset = offset_of_row<D>(tap / kWidth) + Place{tap % kWidth, 0, 0};
      const float value = frame.source[frame.grid.clamped_index(place - offset)];
      for (int i = 0; i < 2 * kFilters<D>; ++i)
        sums[i] += frame.tables[2 * kFilters<D> * tap + i] * value;
    }
    frame.grid.store(sums, frame.target, place);
  }
};

struct WeighTensor {
  static constexpr const char* kName = "weigh_tensor";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    frame.grid.store(weighted_tensor<D>(frame.grid.load<Responses<D>>(frame.source, place)),
                     frame.target, place);
  }
};

struct NormaliseTensor {
  static constexpr const char* kName = "normalise_tensor";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    const auto weighted = frame.grid.load<Values<kEntries<D> + 1>>(frame.source, place);
    frame.grid.store(unit_tensor<D>(weighted), frame.target, place);
  }
};

// Every channel, along one axis.
struct Blur {
  static constexpr const char* kName = "blur";

  // The weights are symmetric.
  template <class Lookup>
  static TRIPTYCH_INLINE float sum(const Frame& frame, const Lookup& value) {
    float total = frame.weights()[0] * value(0);
    for (int tap = 1; tap <= frame.radius; ++tap)
      total += frame.weights()[tap] * (value(-tap) + value(tap));
    return total;
  }

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    const int own = place[frame.axis];
    const int side = frame.grid.sides[frame.axis];
    const int stride = frame.grid.index(unit_along(frame.axis));
    const bool inside = own >= frame.radius && own + frame.radius < side;
    for (int channel = 0; channel < frame.channels; ++channel) {
      const int index = channel * frame.grid.count() + frame.grid.index(place);
      const float* middle = frame.source + index;
      const auto clamping = [&](int tap) {
        return middle[(clamped(own + tap, side) - own) * stride];
      };
      frame.target[index] =
          inside ? sum(frame, [&](int tap) { return middle[tap * stride]; }) : sum(frame, clamping);
    }
  }
};

// The moving image's responses with the fixed one's. Where x + d(x) leaves the image, nothing is
// certain.
struct Compare {
  static constexpr const char* kName = "compare_phases";

  template <int D>
  static TRIPTYCH_INLINE Phases<D> phases(const Frame& frame, Place place,
                                          const Responses<D>& moving) {
    const Place start = frame.ratio * place;
    const auto step = frame.other.load<Values<D>>(frame.field, start);
    int overshoots = 0;
    for (int axis = 0; axis < D; ++axis) {
      const auto least = static_cast<float>(-start[axis]);
      const auto most = static_cast<float>(frame.other.sides[axis] - 1 - start[axis]);
      overshoots += static_cast<int>(step[axis] < least) + static_cast<int>(step[axis] > most);
    }
    const float trust = overshoots == 0 ? 1 : 0;
    return compare<D>(frame.grid.load<Responses<D>>(frame.responses, place), moving, trust);
  }

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    frame.grid.store(phases<D>(frame, place, frame.grid.load<Responses<D>>(frame.source, place)),
                     frame.target, place);
  }
};

struct Pose {
  static constexpr const char* kName = "pose";

  template <int D>
  static TRIPTYCH_INLINE void write(const Frame& frame, Place place, const Phases<D>& phases) {
    frame.grid.store(pose_equations<D>(phases, frame.grid.load<Tensor<D>>(frame.tensor, place)),
                     frame.target, place);
  }

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    write<D>(frame, place, frame.grid.load<Phases<D>>(frame.source, place));
  }
};

struct Solve {
  static constexpr const char* kName = "solve";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    frame.grid.store(increment_of<D>(frame.grid.load<Equations<D>>(frame.source, place)),
                     frame.target, place);
  }
};

struct Scale {
  static constexpr const char* kName = "scale";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    const auto estimate = frame.grid.load<Estimate<D>>(frame.source, place);
    frame.grid.store(scaled<D>(estimate, frame.displacement_factor, frame.certainty_factor),
                     frame.target, place);
  }
};

// An Estimate, from the other grid.
struct Upsample {
  static constexpr const char* kName = "upsample";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    Values<D> coarse{};  // exact, since the ratio is a power of 2
    for (int axis = 0; axis < D; ++axis)
      coarse[axis] = static_cast<float>(place[axis]) / static_cast<float>(frame.ratio);
    Estimate<D> estimate{};
    for (int i = 0; i <= D; ++i) {
      estimate[i] = interpolate<D>(frame.source + i * frame.other.count(), frame.other, {}, coarse);
    }
    frame.grid.store(estimate, frame.target, place);
  }
};

// Updates the field's certainty. The target gets v · d and v, to be smoothed.
struct Accumulate {
  static constexpr const char* kName = "accumulate";

  template <int D>
  static TRIPTYCH_INLINE void write(const Frame& frame, Place place, const Estimate<D>& increment) {
    const Estimate<D> sum =
        accumulated<D>(frame.grid.load<Estimate<D>>(frame.field, place), increment);
    frame.field[D * frame.grid.count() + frame.grid.index(place)] = sum[D];
    const float weight = sum[D] + 1e-6F;
    Estimate<D> weighted = scaled<D>(sum, weight, 1);
    weighted[D] = weight;
    frame.grid.store(weighted, frame.target, place);
  }

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    write<D>(frame, place, frame.grid.load<Estimate<D>>(frame.source, place));
  }
};

// From those, smoothed, to the field's displacement.
struct Divide {
  static constexpr const char* kName = "divide";

  template <int D>
  static TRIPTYCH_INLINE Values<D> write(const Frame& frame, Place place,
                                         const Estimate<D>& weighted) {
    Values<D> step{};
    const float per_weight = 1 / weighted[D];
    for (int axis = 0; axis < D; ++axis) step[axis] = weighted[axis] * per_weight;
    frame.grid.store(step, frame.field, place);
    return step;
  }

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    write<D>(frame, place, frame.grid.load<Estimate<D>>(frame.source, place));
  }
};

// The displacements, as [z][y][x][axis].
struct Interleave {
  static constexpr const char* kName = "interleave";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    const auto step = frame.grid.load<Values<D>>(frame.source, place);
    for (int axis = 0; axis < D; ++axis)
      frame.target[D * frame.grid.index(place) + axis] = step[axis];
  }
};

// The rest are the tuned variants'. They start from the responses to folded taps, or from a blur.
struct AfterFilter {};
struct AfterBlur {};

struct FilterAndStore : AfterFilter {
  static constexpr const char* kName = "store_responses";

  template <int D>
  static TRIPTYCH_INLINE void finish(const Frame& frame, Place place,
                                     const Responses<D>& responses) {
    frame.grid.store(responses, frame.target, place);
  }
};

// Filter, Compare and Pose.
struct FilterAndPose : AfterFilter {
  static constexpr const char* kName = "compare_and_pose";

  template <int D>
  static TRIPTYCH_INLINE void finish(const Frame& frame, Place place,
                                     const Responses<D>& responses) {
    Pose::write<D>(frame, place, Compare::phases<D>(frame, place, responses));
  }
};

// Blur, a channel at a time.
struct BlurAndStore : AfterBlur {
  static constexpr const char* kName = "store_channel";
  template <int D>
  static constexpr int kChannels = 1;

  template <int D>
  static TRIPTYCH_INLINE void finish(const Frame& frame, Place place, const Values<1>& value) {
    frame.grid.store(value, frame.target, place);
  }
};

// Blur, Solve, Scale and Accumulate.
struct BlurAndUpdate : AfterBlur {
  static constexpr const char* kName = "update";
  template <int D>
  static constexpr int kChannels = kEntries<D> + D;

  template <int D>
  static TRIPTYCH_INLINE void finish(const Frame& frame, Place place,
                                     const Equations<D>& equations) {
    Accumulate::write<D>(frame, place,
                         scaled<D>(increment_of<D>(equations), 1, frame.certainty_factor));
  }
};

// Blur, Divide and Morph.
struct BlurAndMorph : AfterBlur {
  static constexpr const char* kName = "divide_and_morph";
  template <int D>
  static constexpr int kChannels = D + 1;

  template <int D>
  static TRIPTYCH_INLINE void finish(const Frame& frame, Place place, const Estimate<D>& weighted) {
    const Values<D> step = Divide::write<D>(frame, place, weighted);
    frame.target[frame.grid.index(place)] = interpolate<D>(frame.moving, frame.grid, place, step);
  }
};

using Any = std::variant<Tally, Merge, Standardise, Reduce, Clear, Morph, Filter, WeighTensor,
                         NormaliseTensor, Blur, Compare, Pose, Solve, Scale, Upsample, Accumulate,
                         Divide, Interleave, FilterAndStore, FilterAndPose, BlurAndStore,
                         BlurAndUpdate, BlurAndMorph>;

}  // namespace kernels

}  // namespace triptych::morphon
