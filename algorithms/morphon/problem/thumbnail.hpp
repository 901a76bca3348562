// An image at a few thousand cells, in which to search for its pose.
#pragma once

#include "algorithms/morphon/image.hpp"

namespace triptych::morphon {

struct Cell {
  double value = 0;
  double weight = 0;  // the share of it that shows something

  friend Cell operator+(Cell a, Cell b) { return {a.value + b.value, a.weight + b.weight}; }
  friend Cell operator*(double k, Cell a) { return {k * a.value, k * a.weight}; }
};

// The pixels to a cell along each axis, for about so many cells that are as near to cubes as a
// dozen along each axis allow.
Vec3d cell_sides(const Extent& size, const Vec3d& spacing, std::int64_t cells);

// The means over cells, less their surroundings' so that uneven lighting does not count. `mask` may
// be empty.
Image<Cell> make_thumbnail(const Extent& size, std::span<const float> image,
                           std::span<const float> mask, const Vec3d& sides);

}  // namespace triptych::morphon
