#include "algorithms/backproject/cpu/line_volume.hpp"

#include <algorithm>

namespace triptych::backproject {

LineVolume::LineVolume(Device& device, const Extent& size, Lines lines, int threads)
    : size_(size),
      lines_(lines),
      threads_(threads),
      voxels_(device, size.count() + kPadding, "the volume") {}

void LineVolume::zero() {
#pragma omp parallel for num_threads(threads_)
  for (float& voxel : voxels_.values()) voxel = 0;
}

// Transposes in strips one cache line wide, so that reads and writes both use whole cache lines.
void LineVolume::read(std::int64_t first_slice, std::span<float> out) const {
  constexpr std::int64_t kStrip = 16;
  const std::span<const float> voxels = values();
  const std::int64_t slice = size_.x * size_.y;
  const std::int64_t slices = std::ssize(out) / slice;
  if (lines_ == Lines::along_x) {
    std::ranges::copy(voxels.subspan(first_slice * slice, out.size()), out.begin());
    return;
  }
#pragma omp parallel for num_threads(threads_)
  for (std::int64_t first = 0; first < slice; first += kStrip) {
    for (std::int64_t z = 0; z < slices; ++z) {
      for (std::int64_t line = first; line < std::min(first + kStrip, slice); ++line) {
        out[z * slice + line] = voxels[line * size_.z + first_slice + z];
      }
    }
  }
}

}  // namespace triptych::backproject
