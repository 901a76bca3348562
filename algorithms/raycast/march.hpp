// From a detector pixel to the samples along its ray. The cpu kernels do this in double and the
// cuda kernels in float; march.glsl is the same for the shaders.
#pragma once

#include <cmath>

#include "backends/support/vec3.hpp"

namespace triptych::raycast {

// A later axis is dominant only if the ray runs further along it by this factor. Diagonal rays are
// common, and rounding would otherwise choose their axis.
inline constexpr double kDominanceMargin = 1.0009765625;

// The rays of one view, in voxels from the volume's centre. With o = column · per_column +
// row · per_row, counted from the detector's centre, a ray is
//
//   anchor − source_t · o + t · (direction + o),   source_t ≤ t ≤ detector_t.
//
// t is 0 beside the volume, not at the source, so that float32 spends its digits on the volume
// however far away the source is. The layout is four vec4, as the shaders read it.
template <class Real>
struct RayFan {
  Vec3<Real> anchor;
  Real source_t{};
  Vec3<Real> direction;
  Real detector_t{};
  Vec3<Real> per_column;
  Real padding0{};
  Vec3<Real> per_row;
  Real padding1{};
};

// What all views share.
template <class Real>
struct Scene {
  Vec3<Real> half_size;  // in voxels
  Vec3<Real> voxel_mm;
  Real step_mm{};  // 0 for one sample per voxel plane
  int columns = 0;
  int rows = 0;
};

// A ray's samples in texture coordinates, where voxel i has its centre at i + ½. The integral is
//
//   stride_mm · (first_weight · f(first) + Σ f(first + k · stride) + last_weight · f(last))
//
// over 0 < k < last_index.
template <class Real>
struct March {
  Vec3<Real> first;
  Vec3<Real> stride;
  Vec3<Real> last;
  Real first_weight{};
  Real last_weight{};
  Real stride_mm{};
  int last_index = -1;
  int axis = 0;  // normal to the voxel planes, with Sampling::slices

  [[nodiscard]] TRIPTYCH_HOST_DEVICE bool misses() const { return last_index < 0; }
  // The ray's length inside the volume. Only for Sampling::steps.
  [[nodiscard]] TRIPTYCH_HOST_DEVICE Real length_mm() const {
    return misses() ? 0 : stride_mm * (static_cast<Real>(last_index) + last_weight);
  }
};

// The part of a ray inside the volume: entry + t · direction for 0 ≤ t ≤ span.
template <class Real>
struct Chord {
  Vec3<Real> entry;
  Vec3<Real> direction;
  Real span{};
};

template <class Real>
TRIPTYCH_HOST_DEVICE Chord<Real> clip(const Scene<Real>& scene, const RayFan<Real>& fan, int column,
                                      int row) {
  const Real u = static_cast<Real>(2 * column - (scene.columns - 1)) / 2;
  const Real v = static_cast<Real>(2 * row - (scene.rows - 1)) / 2;
  const Vec3<Real> offset = u * fan.per_column + v * fan.per_row;
  const Vec3<Real> anchor = fan.anchor - fan.source_t * offset;
  const Vec3<Real> direction = fan.direction + offset;

  Real enter = fan.source_t;
  Real leave = fan.detector_t;
  for (int axis = 0; axis < 3; ++axis) {
    const Real half = scene.half_size[axis];
    if (direction[axis] == 0) {
      if (std::fabs(anchor[axis]) > half) return {};
      continue;
    }
    const Real low = (-half - anchor[axis]) / direction[axis];
    const Real high = (half - anchor[axis]) / direction[axis];
    enter = std::fmax(enter, std::fmin(low, high));
    leave = std::fmin(leave, std::fmax(low, high));
  }
  if (leave <= enter) return {};
  return {anchor + enter * direction + scene.half_size, direction, leave - enter};
}

// The midpoints of equal steps, of which the last is shorter.
template <class Real>
TRIPTYCH_HOST_DEVICE March<Real> march_in_steps(const Scene<Real>& scene,
                                                const Chord<Real>& chord) {
  const Real step_t = scene.step_mm / length(chord.direction * scene.voxel_mm);
  const Real steps = chord.span / step_t;
  const Real whole_steps = std::floor(steps);

  March<Real> march;
  march.stride = step_t * chord.direction;
  march.stride_mm = scene.step_mm;
  march.first = chord.entry + Real{0.5} * march.stride;
  march.first_weight = whole_steps > 0 ? 1 : 0;
  march.last = chord.entry + ((whole_steps + steps) / 2) * march.stride;
  march.last_weight = steps - whole_steps;
  march.last_index = static_cast<int>(whole_steps);
  return march;
}

template <class Real>
TRIPTYCH_HOST_DEVICE int dominant_axis(Vec3<Real> direction) {
  const auto margin = static_cast<Real>(kDominanceMargin);
  const int axis = std::fabs(direction.y) > margin * std::fabs(direction.x) ? 1 : 0;
  return std::fabs(direction.z) > margin * std::fabs(direction[axis]) ? 2 : axis;
}

// The crossings of the voxel planes along the dominant axis, in rising order. The planes at either
// end count for as much of their thickness as the chord covers.
template <class Real>
TRIPTYCH_HOST_DEVICE March<Real> march_in_slices(const Scene<Real>& scene,
                                                 const Chord<Real>& chord) {
  March<Real> march;
  march.axis = dominant_axis(chord.direction);
  const Real entry = chord.entry[march.axis];
  const Real leave = entry + chord.span * chord.direction[march.axis];
  const Real low = std::fmin(entry, leave);
  const Real high = std::fmax(entry, leave);
  const Real first_plane = std::floor(low);
  const Real last_plane = std::floor(high);

  const Real pace = chord.direction[march.axis];
  march.stride = chord.direction / Vec3<Real>{pace, pace, pace};
  march.stride_mm = length(march.stride * scene.voxel_mm);
  march.first = chord.entry + (first_plane + Real{0.5} - entry) * march.stride;
  march.first_weight = std::fmin(first_plane + 1, high) - low;
  march.last = march.first + (last_plane - first_plane) * march.stride;
  march.last_weight = last_plane > first_plane ? high - last_plane : 0;
  march.last_index = static_cast<int>(last_plane - first_plane);
  return march;
}

// Every `lanes`-th sample of a march, for one of the threads that share its ray. The lanes'
// integrals add up to the whole.
template <class Real>
TRIPTYCH_HOST_DEVICE March<Real> share_of(March<Real> march, int lane, int lanes) {
  if (lane > 0) {
    if (lane >= march.last_index) return {};
    march.first = march.first + static_cast<Real>(lane) * march.stride;
    march.first_weight = 1;
    march.last_weight = 0;
  }
  if (!march.misses()) march.last_index = (march.last_index - lane + lanes - 1) / lanes;
  march.stride = static_cast<Real>(lanes) * march.stride;
  return march;
}

template <class Real>
TRIPTYCH_HOST_DEVICE March<Real> plan_march(const Scene<Real>& scene, const RayFan<Real>& fan,
                                            int column, int row) {
  const Chord<Real> chord = clip(scene, fan, column, row);
  if (chord.span <= 0) return {};
  return scene.step_mm > 0 ? march_in_steps(scene, chord) : march_in_slices(scene, chord);
}

}  // namespace triptych::raycast
