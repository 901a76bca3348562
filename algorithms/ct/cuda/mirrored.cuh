// A circular orbit is symmetric about z = 0, so one fetch of two floats can serve both sides.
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

}  // namespace triptych::ct
