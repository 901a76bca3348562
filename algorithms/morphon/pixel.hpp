// The float32 arithmetic at one pixel in D dimensions, for the cpu and cuda kernels. It has no
// branch that keeps a compiler from vectorising it. gl/pixel.glsl is the same for the shaders.
#pragma once

#include <cmath>

#include "backends/support/phasor.hpp"

namespace triptych::morphon {

// Kernels have no std::array.
template <int kCount>
struct Values {
  static constexpr int kSize = kCount;

  float all[kCount];  // NOLINT(*-c-arrays)

  TRIPTYCH_INLINE float& operator[](int i) { return all[i]; }
  TRIPTYCH_INLINE float operator[](int i) const { return all[i]; }
};

constexpr int filter_count(int dimensions) {
  return dimensions == 2 ? 4 : 6;
}
template <int D>
inline constexpr int kFilters = filter_count(D);
// The entries stored for a symmetric matrix: its upper triangle, by rows.
template <int D>
inline constexpr int kEntries = (D + 1) * D / 2;

template <int D>
using Responses = Values<2 * kFilters<D>>;  // each filter's real and imaginary part
template <int D>
using Phases = Values<2 * kFilters<D>>;  // each filter's phase difference and certainty
template <int D>
using Tensor = Values<kEntries<D>>;
template <int D>
using Equations = Values<kEntries<D> + D>;  // A, and then b
template <int D>
using Estimate = Values<D + 1>;  // a displacement, and then its certainty

template <int D>
TRIPTYCH_INLINE constexpr int entry(int row, int column) {
  const int low = row < column ? row : column;
  return low * D - low * (low + 1) / 2 + row + column - low;
}

template <int D>
TRIPTYCH_INLINE float direction(int filter, int axis) {
  constexpr float kRoot = 0.707106781F;
  constexpr float kLong = 0.850650808F;
  constexpr float kShort = 0.525731112F;
  constexpr Values<8> kFlat{1, 0, kRoot, kRoot, 0, 1, -kRoot, kRoot};
  constexpr Values<18> kDeep{kLong, kShort, 0,       kLong,  -kShort, 0,     0,       kLong, kShort,
                             0,     kLong,  -kShort, kShort, 0,       kLong, -kShort, 0,     kLong};
  return D == 2 ? kFlat[2 * filter + axis] : kDeep[3 * filter + axis];
}

// atan2, by a minimax polynomial for the first octant that is right to 4e-8.
TRIPTYCH_INLINE float angle_of(Phasor value) {
  constexpr Values<8> kTerms{-0.00405454666F, 0.0218628834F, -0.0559122192F, 0.0964218943F,
                             -0.139086265F,   0.19946565F,   -0.333298607F,  0.999999336F};
  const float across = std::abs(value.re);
  const float up = std::abs(value.im);
  const float slope = (up < across ? up : across) / ((up < across ? across : up) + 1e-37F);
  float sum = 0;
  TRIPTYCH_UNROLL
  for (const float term : kTerms.all) sum = sum * (slope * slope) + term;
  const float in_octant = sum * slope;
  const float in_quadrant = up > across ? kTurn / 4 - in_octant : in_octant;
  return std::copysign(value.re < 0 ? kTurn / 2 - in_quadrant : in_quadrant, value.im);
}

// The Frobenius norm of the matrix that `values` start with.
template <int D, int kCount>
TRIPTYCH_INLINE float norm_of(const Values<kCount>& values) {
  float squares = 0;
  TRIPTYCH_UNROLL
  for (int i = 0; i < D * D; ++i)
    squares += values[entry<D>(i / D, i % D)] * values[entry<D>(i / D, i % D)];
  return std::sqrt(squares);
}

// t · T and then t, where T = Σ |q| · (α · n · nᵀ − I / 4) and t is its norm.
template <int D>
TRIPTYCH_INLINE Values<kEntries<D> + 1> weighted_tensor(const Responses<D>& responses) {
  constexpr float kAlpha = D == 2 ? 1 : 1.25F;
  Values<kEntries<D> + 1> tensor{};
  TRIPTYCH_UNROLL
  for (int k = 0; k < kFilters<D>; ++k) {
    const float strength = magnitude(Phasor{responses[2 * k], responses[2 * k + 1]});
    TRIPTYCH_UNROLL
    for (int row = 0; row < D; ++row) {
      TRIPTYCH_UNROLL
      for (int column = row; column < D; ++column) {
        tensor[entry<D>(row, column)] +=
            strength * kAlpha * direction<D>(k, row) * direction<D>(k, column);
      }
      tensor[entry<D>(row, row)] -= strength / 4;
    }
  }
  const float norm = norm_of<D>(tensor);
  for (int i = 0; i < kEntries<D>; ++i) tensor[i] *= norm;
  tensor[kEntries<D>] = norm;
  return tensor;
}

template <int D>
TRIPTYCH_INLINE Tensor<D> unit_tensor(const Values<kEntries<D> + 1>& weighted) {
  Tensor<D> tensor{};
  for (int i = 0; i < kEntries<D>; ++i) tensor[i] = weighted[i] / (weighted[kEntries<D>] + 1e-12F);
  const float scale = 1 / (norm_of<D>(tensor) + 1e-12F);
  for (int i = 0; i < kEntries<D>; ++i) tensor[i] *= scale;
  return tensor;
}

// With Q = fixed · conj(moving), the certainty √|Q| · cos²(arg Q / 2) is (|Q| + Re Q) / (2 · √|Q|).
// `trust` is 0 or 1.
template <int D>
TRIPTYCH_INLINE Phases<D> compare(const Responses<D>& fixed, const Responses<D>& moving,
                                  float trust) {
  Phases<D> phases{};
  TRIPTYCH_UNROLL
  for (int k = 0; k < kFilters<D>; ++k) {
    const Phasor product =
        Phasor{fixed[2 * k], fixed[2 * k + 1]} * Phasor{moving[2 * k], -moving[2 * k + 1]};
    const float size = magnitude(product);
    phases[2 * k] = angle_of(product);
    phases[2 * k + 1] = trust * (size + product.re) / (2 * std::sqrt(size + 1e-37F));
  }
  return phases;
}

// The slides' equations: A = Σ c · T and b = T · Σ c · (4 · φ / ρ) · n, where ρ = π / 2 is the
// filters' centre frequency.
template <int D>
TRIPTYCH_INLINE Equations<D> pose_equations(const Phases<D>& phases, const Tensor<D>& tensor) {
  float certainty = 0;
  Values<D> pull{};
  TRIPTYCH_UNROLL
  for (int k = 0; k < kFilters<D>; ++k) {
    certainty += phases[2 * k + 1];
    const float along = 16 / kTurn * phases[2 * k] * phases[2 * k + 1];
    for (int axis = 0; axis < D; ++axis) pull[axis] += along * direction<D>(k, axis);
  }
  Equations<D> equations{};
  TRIPTYCH_UNROLL
  for (int i = 0; i < kEntries<D>; ++i) equations[i] = certainty * tensor[i];
  TRIPTYCH_UNROLL
  for (int i = 0; i < D * D; ++i) {
    equations[kEntries<D> + i / D] += tensor[entry<D>(i / D, i % D)] * pull[i % D];
  }
  return equations;
}

// The compact method's equations: A = Σ c · n · nᵀ and b = Σ c · (2 · φ / ρ) · n.
template <int D>
TRIPTYCH_INLINE Equations<D> pose_equations(const Phases<D>& phases) {
  Equations<D> equations{};
  TRIPTYCH_UNROLL
  for (int k = 0; k < kFilters<D>; ++k) {
    const float certainty = phases[2 * k + 1];
    const float along = 8 / kTurn * phases[2 * k] * certainty;
    TRIPTYCH_UNROLL
    for (int row = 0; row < D; ++row) {
      equations[kEntries<D> + row] += along * direction<D>(k, row);
      for (int column = row; column < D; ++column) {
        equations[entry<D>(row, column)] +=
            certainty * (direction<D>(k, row) * direction<D>(k, column));
      }
    }
  }
  return equations;
}

// 1 / determinant, or 0 for a singular matrix.
TRIPTYCH_INLINE float inverse_of(float determinant) {
  return std::abs(determinant) > 1e-30F ? 1 / determinant : 0;
}

// Both solve (A + damping · I) · u = b by cofactors.
TRIPTYCH_INLINE Values<2> solve(const Equations<2>& equations, float damping) {
  const auto [xx, xy, yy, bx, by] = equations.all;
  const float scale = inverse_of((xx + damping) * (yy + damping) - xy * xy);
  return {scale * ((yy + damping) * bx - xy * by), scale * ((xx + damping) * by - xy * bx)};
}

TRIPTYCH_INLINE Values<3> solve(const Equations<3>& equations, float damping) {
  const auto [xx, xy, xz, yy, yz, zz, bx, by, bz] = equations.all;
  const Vec3f x{xx + damping, xy, xz};
  const Vec3f y{xy, yy + damping, yz};
  const Vec3f z{xz, yz, zz + damping};
  const Vec3f b = inverse_of(dot(x, cross(y, z))) * Vec3f{bx, by, bz};
  return {dot(cross(y, z), b), dot(cross(z, x), b), dot(cross(x, y), b)};
}

// Solves for the field's update. Its certainty is the magnitude of A's smaller eigenvalue in 2D,
// and of its trace in 3D. Each axis's damping is 1 + `stiffness` times the usual.
template <int D>
TRIPTYCH_INLINE Estimate<D> increment_of(const Equations<D>& equations, Vec3f stiffness = {}) {
  float trace = 0;
  for (int axis = 0; axis < D; ++axis) trace += equations[entry<D>(axis, axis)];
  const float damping = 0.01F * std::abs(trace) + 0.001F;
  Equations<D> stiffer = equations;
  TRIPTYCH_UNROLL
  for (int axis = 0; axis < D; ++axis) stiffer[entry<D>(axis, axis)] += stiffness[axis] * damping;
  const Values<D> step = solve(stiffer, damping);
  Estimate<D> increment{};
  for (int axis = 0; axis < D; ++axis) increment[axis] = step[axis];
  const float spread = magnitude(Phasor{equations[0] - equations[2], 2 * equations[1]});
  increment[D] = std::abs(D == 2 ? (trace - spread) / 2 : trace);
  return increment;
}

template <int D>
TRIPTYCH_INLINE Estimate<D> scaled(Estimate<D> estimate, float displacement, float certainty) {
  for (int axis = 0; axis < D; ++axis) estimate[axis] *= displacement;
  estimate[D] *= certainty;
  return estimate;
}

template <int D>
TRIPTYCH_INLINE Estimate<D> accumulated(Estimate<D> field, const Estimate<D>& increment) {
  const float per_total = 1 / (field[D] + increment[D] + 1e-12F);
  for (int axis = 0; axis < D; ++axis) field[axis] += increment[axis] * (increment[D] * per_total);
  field[D] = (field[D] * field[D] + increment[D] * increment[D]) * per_total;
  return field;
}

}  // namespace triptych::morphon
