// A three-component vector for host code and CUDA kernels alike.
#pragma once

#include <cmath>

#ifdef __CUDACC__
#define TRIPTYCH_HOST_DEVICE __host__ __device__
#define TRIPTYCH_UNROLL  // nvcc unrolls by default.
#else
#define TRIPTYCH_HOST_DEVICE
#define TRIPTYCH_UNROLL _Pragma("GCC unroll 16")
#endif
// A loop over pixels is vectorised only once no call and no inner loop is left in it.
#define TRIPTYCH_INLINE TRIPTYCH_HOST_DEVICE inline __attribute__((always_inline))

namespace triptych {

template <class Real>
struct Vec3 {
  Real x{};
  Real y{};
  Real z{};

  TRIPTYCH_HOST_DEVICE Real operator[](int axis) const {
    if (axis == 0) return x;
    return axis == 1 ? y : z;
  }

  template <class Other>
  [[nodiscard]] TRIPTYCH_HOST_DEVICE Vec3<Other> as() const {
    return {static_cast<Other>(x), static_cast<Other>(y), static_cast<Other>(z)};
  }

  friend TRIPTYCH_HOST_DEVICE Vec3 operator+(Vec3 a, Vec3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend TRIPTYCH_HOST_DEVICE Vec3 operator-(Vec3 a, Vec3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend TRIPTYCH_HOST_DEVICE Vec3 operator*(Vec3 a, Vec3 b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
  }
  friend TRIPTYCH_HOST_DEVICE Vec3 operator/(Vec3 a, Vec3 b) {
    return {a.x / b.x, a.y / b.y, a.z / b.z};
  }
  friend TRIPTYCH_HOST_DEVICE Vec3 operator*(Real factor, Vec3 a) {
    return {factor * a.x, factor * a.y, factor * a.z};
  }
  friend TRIPTYCH_HOST_DEVICE Real dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend TRIPTYCH_HOST_DEVICE Real length(Vec3 a) { return std::sqrt(dot(a, a)); }
  friend TRIPTYCH_HOST_DEVICE Real smallest(Vec3 a) { return std::fmin(a.x, std::fmin(a.y, a.z)); }
  friend TRIPTYCH_HOST_DEVICE Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

}  // namespace triptych
