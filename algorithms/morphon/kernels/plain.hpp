// The slides' kernels for a level. Kernels that differ between the methods are templates.
#pragma once

#include "algorithms/morphon/frame.hpp"

namespace triptych::morphon::kernels {

// image(at + step). The step's integer part is split off, so that the weights keep their precision.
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
template <Method M>
struct Filter {
  static constexpr const char* kName = "convolve";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    using Taps = Stencil<D, M>;
    Responses<D> sums{};
    for (int tap = 0; tap < Taps::kRows * Taps::kWidth; ++tap) {
      const Place offset =
          Taps::offset_of_row(tap / Taps::kWidth) + Place{tap % Taps::kWidth, 0, 0};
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

// Compares the moving image's responses with the fixed image's. The certainty is 0 where x + d(x)
// leaves the image.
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

template <Method M>
struct Pose {
  static constexpr const char* kName = "pose";

  template <int D>
  static TRIPTYCH_INLINE void write(const Frame& frame, Place place, const Phases<D>& phases) {
    if constexpr (M == Method::compact) {
      frame.grid.store(pose_equations<D>(phases), frame.target, place);
    } else {
      const auto tensor = frame.grid.load<Tensor<D>>(frame.tensor, place);
      frame.grid.store(pose_equations<D>(phases, tensor), frame.target, place);
    }
  }

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    write<D>(frame, place, frame.grid.load<Phases<D>>(frame.source, place));
  }
};

// Weighs the target's equations by the masks in the source, at x and at x + d(x). On a coarse level
// a mask is blurred, and its fourth power leaves out the pixels that are partly filled in.
struct ApplyMasks {
  static constexpr const char* kName = "apply_masks";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    auto step = frame.other.load<Values<D>>(frame.field, frame.ratio * place);
    for (int axis = 0; axis < D; ++axis) step[axis] /= static_cast<float>(frame.ratio[axis]);
    const float both = frame.source[frame.grid.index(place)] *
                       interpolate<D>(frame.source + frame.grid.count(), frame.grid, place, step);
    auto equations = frame.grid.load<Equations<D>>(frame.target, place);
    for (float& entry : equations.all) entry *= (both * both) * (both * both);
    frame.grid.store(equations, frame.target, place);
  }
};

struct Solve {
  static constexpr const char* kName = "solve";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    frame.grid.store(
        increment_of<D>(frame.grid.load<Equations<D>>(frame.source, place), frame.stiffness),
        frame.target, place);
  }
};

struct Scale {
  static constexpr const char* kName = "scale";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    auto estimate = frame.grid.load<Estimate<D>>(frame.source, place);
    for (int axis = 0; axis < D; ++axis) estimate[axis] *= frame.displacement_factor[axis];
    estimate[D] *= frame.certainty_factor;
    frame.grid.store(estimate, frame.target, place);
  }
};

// Interpolates an Estimate from the coarser grid, `other`.
struct Upsample {
  static constexpr const char* kName = "upsample";

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    Values<D> coarse{};  // exact, since the ratio is a power of 2
    for (int axis = 0; axis < D; ++axis)
      coarse[axis] = static_cast<float>(place[axis]) / static_cast<float>(frame.ratio[axis]);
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

// The compact method's counterpart of Accumulate. The target gets d + u, to be smoothed.
struct Add {
  static constexpr const char* kName = "add";

  template <int D>
  static TRIPTYCH_INLINE void write(const Frame& frame, Place place, const Estimate<D>& increment) {
    auto sum = frame.grid.load<Values<D>>(frame.field, place);
    for (int axis = 0; axis < D; ++axis) sum[axis] += increment[axis];
    frame.grid.store(sum, frame.target, place);
  }

  template <int D>
  static TRIPTYCH_INLINE void at(const Frame& frame, Place place) {
    write<D>(frame, place, frame.grid.load<Estimate<D>>(frame.source, place));
  }
};

// From v · d and v, smoothed, to the field's displacement.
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

}  // namespace triptych::morphon::kernels
