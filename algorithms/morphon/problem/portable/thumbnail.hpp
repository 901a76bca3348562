// An image at a few thousand cells, in which to search for its pose.
#pragma once

#include "algorithms/morphon/image.hpp"

namespace triptych::morphon {

struct Cell {
  double value = 0;
  double weight = 0;  // the share of it that shows something

  friend TRIPTYCH_HOST_DEVICE Cell operator+(Cell a, Cell b) {
    return {a.value + b.value, a.weight + b.weight};
  }
  friend TRIPTYCH_HOST_DEVICE Cell operator*(double k, Cell a) {
    return {k * a.value, k * a.weight};
  }
};

// Pixels per cell along each axis, for about `cells` cells. The cells are as near to cubes as they
// can be while each axis keeps a dozen.
Vec3d cell_sides(const Extent& size, const Vec3d& spacing, std::int64_t cells);

// Each cell's mean minus the mean of its surroundings, which removes uneven lighting. `mask` may be
// empty. The thumbnail is on the host, wherever the image is.
Image<Cell> make_thumbnail(const Extent& size, ArrayView<const float> image,
                           ArrayView<const float> mask, const Vec3d& sides);

}  // namespace triptych::morphon
