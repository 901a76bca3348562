// Symmetries that let one fetch serve several samples. A circular orbit with a centred detector is
// symmetric about z = 0. A scan that has each view's opposite is symmetric under half a turn about
// the z axis, whatever the detector's offsets.
#pragma once

namespace triptych::ct {

// The values at a point and at its mirror image in z = 0.
struct Mirrored {
  float own = 0;
  float mirror = 0;

  friend __device__ Mirrored operator+(Mirrored a, Mirrored b) {
    return {a.own + b.own, a.mirror + b.mirror};
  }
  friend __device__ Mirrored operator*(float factor, Mirrored a) {
    return {factor * a.own, factor * a.mirror};
  }
};

// The values, float or Mirrored, at a point and at that point rotated by 180° about the z axis.
template <class Value>
struct Opposed {
  Value near{};
  Value far{};

  [[nodiscard]] __device__ Opposed swapped() const { return {far, near}; }

  friend __device__ Opposed operator+(Opposed a, Opposed b) {
    return {a.near + b.near, a.far + b.far};
  }
  friend __device__ Opposed operator*(float factor, Opposed a) {
    return {factor * a.near, factor * a.far};
  }
};

}  // namespace triptych::ct
