// From a voxel to its sample of a detector image, for the cpu and cuda kernels. lookup.glsl is the
// same for the shaders.
#pragma once

#include <cmath>

#include "backends/support/vec3.hpp"

namespace triptych::backproject {

// Takes a voxel's indices to (u · t, v · t, t). Pixel j of the image spans j to j + 1, and the
// voxel lies a fraction t of the way from the source to the detector.
struct ViewMatrix {
  Vec3f origin;
  Vec3f per_x;
  Vec3f per_y;
  Vec3f per_z;

  [[nodiscard]] TRIPTYCH_HOST_DEVICE Vec3f at(int x, int y, int z) const {
    return origin + static_cast<float>(x) * per_x + static_cast<float>(y) * per_y +
           static_cast<float>(z) * per_z;
  }
};

// Where to sample, and the sample's weight, which is 0 off the detector.
struct Tap {
  float u = 0;
  float v = 0;
  float weight = 0;
};

// The taps of a line of voxels along z. An upright detector sees all of it in one column, and at
// one distance.
struct Column {
  Tap first;  // Its weight is not yet zeroed if v is off the detector.
  float v_per_z = 0;
};

struct Lookup {
  float columns = 0;
  float rows = 0;
  float overhang = 0;  // Samples up to this many rows off the detector take its edge row.
  bool nearest = false;
  bool by_distance = false;  // weighs by 1 / t²

  [[nodiscard]] TRIPTYCH_HOST_DEVICE Column column(Vec3f first, Vec3f per_z) const {
    const float zoom = 1 / first.z;
    const float u = first.x * zoom;
    if (first.z <= 0 || u < 0 || u > columns) return {};
    return {{snap(u), first.y * zoom, by_distance ? zoom * zoom : 1}, per_z.y * zoom};
  }

  [[nodiscard]] TRIPTYCH_HOST_DEVICE Tap tap(const Column& column, float z) const {
    const float v = column.first.v + z * column.v_per_z;
    return {column.first.u, snap(v),
            v >= -overhang && v <= rows + overhang ? column.first.weight : 0};
  }

  [[nodiscard]] TRIPTYCH_HOST_DEVICE Tap tap(Vec3f projected) const {
    return tap(column(projected, {}), 0);
  }

  // Whether any of the column's first `count` voxels has a weight.
  [[nodiscard]] TRIPTYCH_HOST_DEVICE bool reaches(const Column& column, int count) const {
    const float first_v = column.first.v;
    const float last_v = first_v + static_cast<float>(count - 1) * column.v_per_z;
    return column.first.weight != 0 && std::fmax(first_v, last_v) >= -overhang &&
           std::fmin(first_v, last_v) <= rows + overhang;
  }

  // At a pixel's centre, a linear sample is that pixel alone.
  [[nodiscard]] TRIPTYCH_HOST_DEVICE float snap(float coordinate) const {
    return nearest ? std::floor(coordinate) + 0.5F : coordinate;
  }
};

}  // namespace triptych::backproject
