#include "algorithms/raycast/cpu/paired_volume.hpp"

#include <algorithm>

#include "algorithms/raycast/cpu/simd.hpp"

namespace triptych::raycast {
namespace {

Extent texels_for(const Extent& size) {
  return {size.x + 2, size.y + 2, size.z + 1};
}

std::int64_t bytes_for(const Extent& size) {
  return 2 * kFloatBytes * texels_for(size).count();
}

std::int64_t clamp_to(std::int64_t side, std::int64_t index) {
  return std::clamp<std::int64_t>(index, 0, side - 1);
}

}  // namespace

bool PairedVolume::fits(const Device& device, const Extent& size) {
  return texels_for(size).count() < std::int64_t{1} << 31 &&
         bytes_for(size) <= device.memory_left();
}

PairedVolume::PairedVolume(Device& device, const Extent& size, int threads)
    : size_(size),
      texels_(texels_for(size)),
      threads_(threads),
      pairs_(device, 2 * texels_.count(), "the repacked volume") {}

void PairedVolume::load(std::span<const float> voxels, StageClock& clock) {
  clock.compute([&] { clock.part("repack", [&] { repack(voxels); }); });
}

double PairedVolume::integrate(const March<double>& march) const {
  return simd_integrate(pairs_.values().data(), texels_, march);
}

void PairedVolume::repack(std::span<const float> voxels) {
  const auto row_at = [&](std::int64_t y, std::int64_t z) {
    return voxels.subspan((clamp_to(size_.z, z) * size_.y + clamp_to(size_.y, y)) * size_.x);
  };
#pragma omp parallel for num_threads(threads_)
  for (std::int64_t row = 0; row < texels_.y * texels_.z; ++row) {
    const std::span<const float> below = row_at(row % texels_.y - 1, row / texels_.y - 1);
    const std::span<const float> above = row_at(row % texels_.y - 1, row / texels_.y);
    const std::span<float> pairs = pairs_.values().subspan(2 * row * texels_.x);
    for (std::int64_t x = 0; x < texels_.x; ++x) {
      pairs[2 * x] = below[clamp_to(size_.x, x - 1)];
      pairs[2 * x + 1] = above[clamp_to(size_.x, x - 1)];
    }
  }
}

}  // namespace triptych::raycast
