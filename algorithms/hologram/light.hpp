// The float32 arithmetic of light, for the cpu and cuda kernels. gl/kernel_args.glsl is the same
// for the shaders.
#pragma once

#include <cmath>

#include "backends/support/phasor.hpp"

namespace triptych::hologram {

// Converts turns to radians, from 0 to just under 2π.
inline TRIPTYCH_HOST_DEVICE float wrapped_radians(float turns) {
  constexpr float kHighest = 6.283185F;
  const float radians = kTurn * (turns - std::floor(turns));
  return radians > kHighest ? kHighest : radians;
}

// The modulator's pixel grid. u and v are distances from the optical axis, in pixels.
struct Raster {
  int columns;
  int rows;

  [[nodiscard]] TRIPTYCH_HOST_DEVICE int count() const { return columns * rows; }
  [[nodiscard]] TRIPTYCH_HOST_DEVICE float u(int column) const {
    return 0.5F * static_cast<float>(2 * column + 1 - columns);
  }
  [[nodiscard]] TRIPTYCH_HOST_DEVICE float v(int row) const {
    return 0.5F * static_cast<float>(2 * row + 1 - rows);
  }
};

// The wave that lights one trap. Its phase Δ, in turns, is across(u) + down(v).
struct alignas(16) Wave {
  float per_column;
  float per_row;
  float lens;
  float amplitude;  // the trap's target amplitude

  [[nodiscard]] TRIPTYCH_HOST_DEVICE float across(float u) const {
    return u * (per_column + lens * u);
  }
  [[nodiscard]] TRIPTYCH_HOST_DEVICE float down(float v) const { return v * (per_row + lens * v); }
};

// GSW's update of a trap's drive from its field V. The factor ⟨|V|⟩ is the same for all traps and
// moves no phase, so it is left out, and the caller scales the strongest drive to 1.
struct Reweighing {
  bool damped;  // takes the fourth root of the weight's factor
  bool keeps_phases;

  [[nodiscard]] TRIPTYCH_HOST_DEVICE Phasor apply(Phasor drive, Phasor field, Wave wave) const {
    constexpr float kFaintest = 1e-10F;
    const float factor = wave.amplitude / (magnitude(field) + kFaintest);
    const Phasor turned = keeps_phases ? drive : magnitude(drive) * direction(field);
    return (damped ? std::sqrt(std::sqrt(factor)) : factor) * turned;
  }
};

}  // namespace triptych::hologram
