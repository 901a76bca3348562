// A texture with detail at every scale, and a known smooth warp of it.
#pragma once

#include "algorithms/morphon/image.hpp"
#include "algorithms/morphon/problem/task.hpp"

namespace triptych::morphon {

class Warp {
 public:
  explicit Warp(const Task& task);

  Vec3d operator()(const Vec3d& place) const;

 private:
  struct Wave {
    Vec3d push;
    Vec3d frequency;
    double phase = 0;
  };

  std::vector<Wave> waves_;
};

// Both come from a formula, so that fixed(x) = moving(x + d(x)) holds with no interpolation.
Array synthetic_fixed(const Task& task);
Array synthetic_moving(const Task& task);
// For Options::masked: the fixed image lacks one corner, and the moving one another.
std::vector<float> synthetic_masks(const Task& task);

}  // namespace triptych::morphon
