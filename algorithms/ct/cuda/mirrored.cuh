// A circular orbit is symmetric about z = 0, so one fetch of two floats can serve both sides. If
// the scan also has each view's opposite, one fetch of four float16 serves both sides of both
// views.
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

// The Mirrored values at a point and at that point rotated by 180° about the z axis.
struct Opposed {
  Mirrored near;
  Mirrored far;

  friend __device__ Opposed operator+(Opposed a, Opposed b) {
    return {a.near + b.near, a.far + b.far};
  }
  friend __device__ Opposed operator*(float factor, Opposed a) {
    return {factor * a.near, factor * a.far};
  }
};

}  // namespace triptych::ct
