// A volume in host memory, and the scalar way to sample it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "algorithms/raycast/march.hpp"
#include "backends/extent.hpp"

namespace triptych::raycast {

struct HostVolume {
  const float* first_voxel = nullptr;
  Extent size;
  std::int64_t row_pitch = 0;
  std::int64_t slice_pitch = 0;
};

// The two voxels around a texture coordinate, and the weight of the second.
struct Neighbours {
  std::int64_t low;
  std::int64_t high;
  double weight;
};

inline Neighbours neighbours(double coordinate, std::int64_t side) {
  const double clamped = std::clamp(coordinate - 0.5, 0.0, static_cast<double>(side - 1));
  const auto low = static_cast<std::int64_t>(clamped);
  return {low, std::min(low + 1, side - 1), clamped - static_cast<double>(low)};
}

inline double trilinear(const HostVolume& volume, Vec3d point) {
  const Neighbours x = neighbours(point.x, volume.size.x);
  const Neighbours y = neighbours(point.y, volume.size.y);
  const Neighbours z = neighbours(point.z, volume.size.z);
  const auto blend = [](double a, double b, double weight) { return a + weight * (b - a); };
  const auto in_row = [&](const float* row) { return blend(row[x.low], row[x.high], x.weight); };
  const auto in_slice = [&](std::int64_t index) {
    const float* slice = volume.first_voxel + index * volume.slice_pitch;
    return blend(in_row(slice + y.low * volume.row_pitch),
                 in_row(slice + y.high * volume.row_pitch), y.weight);
  };
  return blend(in_slice(z.low), in_slice(z.high), z.weight);
}

// The sum of the samples between a march's first and last.
using InnerSum = double (*)(const HostVolume&, const March<double>&);

}  // namespace triptych::raycast
