// A ball of density 1, whose projections are chord lengths.
#pragma once

#include <cmath>
#include <vector>

#include "algorithms/ct/geometry.hpp"

namespace triptych::ct {

struct Ball {
  Vec3d centre_mm;
  double radius_mm = 1;

  [[nodiscard]] std::vector<float> project(const Scan& scan) const {
    std::vector<float> chords(scan.ray_count());
    for (std::int64_t pixel = 0; pixel < std::ssize(chords); ++pixel) {
      const Segment ray = scan.ray(pixel);
      const double miss_mm =
          length(cross(centre_mm - ray.start, ray.end - ray.start)) / ray.length_mm();
      if (miss_mm >= radius_mm) continue;
      chords[pixel] = static_cast<float>(2 * std::sqrt(radius_mm * radius_mm - miss_mm * miss_mm));
    }
    return chords;
  }

  // Of the voxels within it.
  [[nodiscard]] double mean_of(const Grid& grid, const std::vector<float>& volume) const {
    double sum = 0;
    double count = 0;
    for (std::int64_t voxel = 0; voxel < std::ssize(volume); ++voxel) {
      if (length(grid.centre_mm(voxel) - centre_mm) > radius_mm) continue;
      sum += volume[voxel];
      ++count;
    }
    return sum / count;
  }
};

inline std::vector<double> spread(int views, double arc, double first = 0) {
  std::vector<double> degrees(views);
  for (int view = 0; view < views; ++view) degrees[view] = first + arc * view / views;
  return degrees;
}

}  // namespace triptych::ct
