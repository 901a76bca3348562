// A ball of density 1, whose projections are chord lengths.
#pragma once

#include <algorithm>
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

// An endless one of density 1 about the z axis.
inline std::vector<float> project_rod(const Scan& scan, double radius_mm) {
  std::vector<float> chords(scan.ray_count());
  for (std::int64_t pixel = 0; pixel < std::ssize(chords); ++pixel) {
    const Segment ray = scan.ray(pixel);
    const Vec3d way = ray.end - ray.start;
    const double level_mm = std::hypot(way.x, way.y);
    const double miss_mm = (ray.start.x * way.y - ray.start.y * way.x) / level_mm;
    const double half_mm = std::sqrt(std::max(radius_mm * radius_mm - miss_mm * miss_mm, 0.0));
    chords[pixel] = static_cast<float>(2 * half_mm * ray.length_mm() / level_mm);
  }
  return chords;
}

inline std::vector<double> spread(int views, double arc, double first = 0) {
  std::vector<double> degrees(views);
  for (int view = 0; view < views; ++view) degrees[view] = first + arc * view / views;
  return degrees;
}

}  // namespace triptych::ct
