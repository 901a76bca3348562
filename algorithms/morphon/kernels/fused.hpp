// The tuned variants' kernels. They start from the responses to folded taps, or from a blur.
#pragma once

#include "algorithms/morphon/kernels/plain.hpp"

namespace triptych::morphon::kernels {

// Each such kernel is handed `kChannels` values.
struct AfterFilter {
  template <int D>
  static constexpr int kChannels = 2 * kFilters<D>;
};
struct AfterBlur {};

template <Method M>
struct FilterAndStore : AfterFilter {
  static constexpr Method kMethod = M;
  static constexpr const char* kName = "store_responses";

  template <int D>
  static TRIPTYCH_INLINE void finish(const Frame& frame, Place place,
                                     const Responses<D>& responses) {
    frame.grid.store(responses, frame.target, place);
  }
};

// Filter, Compare and Pose.
template <Method M>
struct FilterAndPose : AfterFilter {
  static constexpr Method kMethod = M;
  static constexpr const char* kName = "compare_and_pose";

  template <int D>
  static TRIPTYCH_INLINE void finish(const Frame& frame, Place place,
                                     const Responses<D>& responses) {
    Pose<M>::template write<D>(frame, place, Compare::phases<D>(frame, place, responses));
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
    Accumulate::write<D>(
        frame, place,
        scaled<D>(increment_of<D>(equations, frame.stiffness), 1, frame.certainty_factor));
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

// Blur, Solve and Add.
struct BlurAndAdd : AfterBlur {
  static constexpr const char* kName = "solve_and_add";
  template <int D>
  static constexpr int kChannels = kEntries<D> + D;

  template <int D>
  static TRIPTYCH_INLINE void finish(const Frame& frame, Place place,
                                     const Equations<D>& equations) {
    Add::write<D>(frame, place, increment_of<D>(equations, frame.stiffness));
  }
};

// Blur into the field, and Morph.
struct BlurAndMove : AfterBlur {
  static constexpr const char* kName = "store_and_morph";
  template <int D>
  static constexpr int kChannels = D;

  template <int D>
  static TRIPTYCH_INLINE void finish(const Frame& frame, Place place, const Values<D>& step) {
    frame.grid.store(step, frame.field, place);
    frame.target[frame.grid.index(place)] = interpolate<D>(frame.moving, frame.grid, place, step);
  }
};

}  // namespace triptych::morphon::kernels
