// The kernels, for cpu and cuda. Each makes one image from up to four, and has a shader function
// named `kName`. Kernels with `at` compute one pixel; the others are fused, and tiles.hpp runs
// them.
#pragma once

#include <array>
#include <variant>

#include "algorithms/motion/pixel.hpp"
#include "algorithms/pyramid/pyramid.hpp"

namespace triptych::motion {

using pyramid::Plane;

struct Operands {
  std::array<Plane, 4> sources;
  float* target;
  int width;  // of the target
  int height;
  float per_noise;

  TRIPTYCH_INLINE void store(int x, int y, float value) const { target[y * width + x] = value; }
};

namespace kernels {

struct Reduce {
  static constexpr const char* kName = "reduce";

  template <class Sum>
  static TRIPTYCH_INLINE float at(const auto& in, int x, int y) {
    return pyramid::reduced<Sum>(in.sources[0], x, y);
  }
};

struct Expand {
  static constexpr const char* kName = "expand";

  template <class Sum>
  static TRIPTYCH_INLINE float at(const auto& in, int x, int y) {
    return pyramid::expanded(x % 2 == 1, y % 2 == 1, [&](int across, int down) {
      return pyramid::as_term<Sum>(in.sources[0].to_expand(x / 2 + across, y / 2 + down));
    });
  }
};

struct Subtract {
  static constexpr const char* kName = "subtract";

  template <class Sum>
  static TRIPTYCH_INLINE float at(const auto& in, int x, int y) {
    return in.sources[0].inside(x, y) - in.sources[1].inside(x, y);
  }
};

struct Add {
  static constexpr const char* kName = "add";

  template <class Sum>
  static TRIPTYCH_INLINE float at(const auto& in, int x, int y) {
    return in.sources[0].inside(x, y) + in.sources[1].inside(x, y);
  }
};

// The temporal filter: computes the next state from the band and the state.
struct Follow {
  static constexpr const char* kName = "follow";

  template <class Sum>
  static TRIPTYCH_INLINE float at(const auto& in, int x, int y) {
    const auto band = in.sources[0].around(x, y);
    const auto state = in.sources[1].around(x, y);
    const auto change = [&](int across, int down) {
      return band(across, down) - state(across, down);
    };
    return state(0, 0) + temporal_step(change, in.per_noise);
  }
};

template <int kX, int kY>
struct Gradient {
  static constexpr const char* kName = kX == 1 ? "gradient_across" : "gradient_down";

  template <class Sum>
  static TRIPTYCH_INLINE float at(const auto& in, int x, int y) {
    return gradient(in.sources[0].around(x, y), kX, kY, in.per_noise);
  }
};
using GradientAcross = Gradient<1, 0>;
using GradientDown = Gradient<0, 1>;

// The spatial filter: adds the smoothed state to the expanded coarser level.
struct Smooth {
  static constexpr const char* kName = "smooth_and_add";

  template <class Sum>
  static TRIPTYCH_INLINE float at(const auto& in, int x, int y) {
    const auto& expanded = in.sources[0];
    const auto& state = in.sources[1];
    const auto slope_x = in.sources[2].around(x, y);
    const auto slope_y = in.sources[3].around(x, y);
    std::array<Tensor, 5> rows{};
    TRIPTYCH_UNROLL
    for (int down = -2; down <= 2; ++down) {
      rows[down + 2] = sum_along(
          [&](int across) { return Tensor{slope_x(across, down), slope_y(across, down), 0}; });
    }
    const Tensor sum = sum_along([&](int down) { return rows[down + 2]; });
    return expanded.inside(x, y) + smoothed(state.around(x, y), sum);
  }
};

struct Fused {};

// Expand, Subtract and Follow, from the coarser level, the state and the level.
struct Update : Fused {
  static constexpr const char* kName = "update";
};

// Expand, Add, both gradients and Smooth, from the coarser rebuilt level and the state.
struct Rebuild : Fused {
  static constexpr const char* kName = "rebuild";
};

using Any = std::variant<Reduce, Expand, Subtract, Add, Follow, GradientAcross, GradientDown,
                         Smooth, Update, Rebuild>;

}  // namespace kernels

}  // namespace triptych::motion
