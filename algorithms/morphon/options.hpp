// What a registration is to do.
#pragma once

#include <vector>

#include "algorithms/morphon/method.hpp"
#include "backends/extent.hpp"
#include "backends/support/vec3.hpp"

namespace triptych::morphon {

struct Options {
  Extent size;  // with a z of 1 in 2D
  Method method = size.z > 1 ? Method::compact : Method::slides;
  int levels = 1;
  int iterations = 10;      // on each level
  bool full_field = false;  // keeps the field at full size on every level, as the slides do

  // The sigmas of the smoothing Gaussians, in the level's pixels: see sigma_shares().
  double tensor_sigma = 1.5;  // for the slides' method alone
  double equations_sigma = 3;
  double field_sigma = 2;

  Vec3d spacing{1, 1, 1};  // Only the ratios count.
  bool masked = false;     // whether Registrar::load_masks() says which pixels to use

  [[nodiscard]] int dimensions() const { return size.z > 1 ? 3 : 2; }

  // Level 0 is the finest. Each further level halves the axes with the smallest spacing, if they
  // have enough pixels. So thick slices are not halved until the in-plane spacing has caught up.
  [[nodiscard]] int most_levels() const;
  // Fine-level pixels per coarse-level pixel, along each axis.
  [[nodiscard]] Vec3<int> ratio(int fine_level, int coarse_level) const;
  [[nodiscard]] Extent size_at(int level) const;

  // What a sigma is multiplied by for each axis, so that it reaches no further in millimetres
  // across thick slices than it does within them.
  [[nodiscard]] Vec3d sigma_shares(int level) const;
  // Likewise for the equations' damping, which is on the square of a step in millimetres.
  [[nodiscard]] Vec3d damping_factors(int level) const {
    return Vec3d{1, 1, 1} / (sigma_shares(level) * sigma_shares(level));
  }

  // The level whose size the field has while `level` is being registered.
  [[nodiscard]] int field_level(int level) const { return full_field ? 0 : level; }
};

}  // namespace triptych::morphon
