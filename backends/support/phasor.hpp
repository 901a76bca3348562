// A complex number in float32, for host code and CUDA kernels alike.
#pragma once

#include <cmath>

#include "backends/support/vec3.hpp"

namespace triptych {

inline constexpr float kTurn = 6.28318531F;

struct alignas(8) Phasor {
  float re;
  float im;

  friend TRIPTYCH_HOST_DEVICE Phasor operator+(Phasor a, Phasor b) {
    return {a.re + b.re, a.im + b.im};
  }
  friend TRIPTYCH_HOST_DEVICE Phasor operator-(Phasor a, Phasor b) {
    return {a.re - b.re, a.im - b.im};
  }
  friend TRIPTYCH_HOST_DEVICE Phasor operator*(Phasor a, Phasor b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend TRIPTYCH_HOST_DEVICE Phasor operator*(float factor, Phasor a) {
    return {factor * a.re, factor * a.im};
  }
  // sum + a · b, in an order that makes four fused multiply-adds.
  friend TRIPTYCH_HOST_DEVICE Phasor add_product(Phasor sum, Phasor a, Phasor b) {
    return {sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
  }
  friend TRIPTYCH_HOST_DEVICE Phasor conjugate(Phasor a) { return {a.re, -a.im}; }
  friend TRIPTYCH_HOST_DEVICE float magnitude(Phasor a) {
    return std::sqrt(a.re * a.re + a.im * a.im);
  }
  // a / |a|, or 1 if a is 0.
  friend TRIPTYCH_HOST_DEVICE Phasor direction(Phasor a) {
    const float length = magnitude(a);
    return length == 0 ? Phasor{1, 0} : 1 / length * a;
  }
  friend TRIPTYCH_HOST_DEVICE float turns_of(Phasor a) { return std::atan2(a.im, a.re) / kTurn; }
};

}  // namespace triptych
