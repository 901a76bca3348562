// Carries images and fields from one grid to another. All arrays of a call lie in the same memory.
#pragma once

#include "algorithms/morphon/problem/grids.hpp"
#include "algorithms/morphon/problem/portable/masks.hpp"

namespace triptych::morphon {

// Each pixel of the fixed grid, of that `size`, gets the mean of the moving image over it.
void resample(const Extent& size, const GridMap& to_moving, const float* moving,
              ArrayView<float> target);
// Also masks the pixels that lie off the moving image. `mask` may be empty.
Mask resample_mask(const Extent& size, const GridMap& to_moving, const Mask& mask, Memory memory);

// moving(x + d(x)), in the moving image's own values.
void warp(const FieldView& field, const GridMap& to_moving, const float* moving,
          ArrayView<float> target);

// Composes a field of that `size` with the pose, so that it points into the original moving image.
void add_pose(const GridMap& pose, const Extent& size, ArrayView<float> field);
// For a volume of one slice. The start of `field` has vectors of two components, and they get a 0
// along the axis of length 1.
void add_third_component(const Extent& volume, ArrayView<float> field);

}  // namespace triptych::morphon
