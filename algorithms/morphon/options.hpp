// What a registration is to do.
#pragma once

#include <vector>

#include "algorithms/morphon/method.hpp"
#include "backends/extent.hpp"

namespace triptych::morphon {

struct Options {
  Extent size;  // with a z of 1 in 2D
  Method method = size.z > 1 ? Method::compact : Method::slides;
  int levels = 1;
  int iterations = 10;      // on each level
  bool full_field = false;  // keeps the field at full size on every level, as the slides do

  // Of the Gaussians that smooth each, in the level's pixels.
  double tensor_sigma = 1.5;  // for the slides' method alone
  double equations_sigma = 3;
  double field_sigma = 2;

  [[nodiscard]] int dimensions() const { return size.z > 1 ? 3 : 2; }

  // Level 0 is the finest.
  [[nodiscard]] Extent size_at(int level) const {
    const std::int64_t ratio = std::int64_t{1} << level;
    return {ceil_div(size.x, ratio), ceil_div(size.y, ratio), ceil_div(size.z, ratio)};
  }

  // That leave no side under 16.
  [[nodiscard]] int most_levels() const {
    const Extent least{16, 16, dimensions() == 3 ? 16 : 1};
    int count = 1;
    while (least.fits_in(size_at(count))) ++count;
    return count;
  }

  // The level at whose size the field is kept, while that level is worked on.
  [[nodiscard]] int field_level(int level) const { return full_field ? 0 : level; }
};

}  // namespace triptych::morphon
