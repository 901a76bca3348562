// The grids that a registration's files lie on.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/morphon/image.hpp"

namespace triptych::morphon {

inline constexpr const char* kFixed = "fixed";
inline constexpr const char* kMoving = "moving";
inline constexpr const char* kTruth = "truth";

// From a place among the fixed image's pixels to the same point among the moving one's.
struct GridMap {
  Extent size;  // of the moving image
  bool is_same_grid = true;
  Vec3d origin;
  std::array<Vec3d, 3> steps = kAxes;

  TRIPTYCH_HOST_DEVICE Vec3d operator()(const Vec3d& place) const {
    return origin + place.x * steps[0] + place.y * steps[1] + place.z * steps[2];
  }
  // Whether `place` maps into the moving image, up to the outer edge of its border pixels.
  [[nodiscard]] TRIPTYCH_HOST_DEVICE bool covers(const Vec3d& place) const {
    const Vec3d there = (*this)(place);
    const Vec3d rest = last_place(size) - there;
    return there.x >= -0.5 && there.y >= -0.5 && there.z >= -0.5 && rest.x >= -0.5 &&
           rest.y >= -0.5 && rest.z >= -0.5;
  }
  [[nodiscard]] TRIPTYCH_HOST_DEVICE double sample(const float* moving, const Vec3d& place) const {
    return interpolate(size, (*this)(place), moving);
  }
};

struct Grids {
  Layout fixed;  // 2D or 3D; on a shared grid, missing geometry comes from the moving image
  GridMap to_moving;
};

// Throws `bad_input`, and names both grids, if the files do not determine the images' relative
// position, or if a true field is not on the fixed image's grid.
Grids grids_of(const Settings& given, const Inputs& files);

// Applies `first` and then `to_moving`. `first` works in the registration's coordinates, which omit
// any axis of length 1 in the fixed image's `size`.
GridMap chained(const GridMap& first, const GridMap& to_moving, const Extent& size);

// A volume of one slice, along any axis, is registered as an image.
Extent size_to_register(const Layout& grid);
Vec3d spacing_to_register(const Layout& grid);

}  // namespace triptych::morphon
