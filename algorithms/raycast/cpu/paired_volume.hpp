// On a CPU, a trilinear sample's main cost is gathering its eight voxels. Here each texel holds a
// voxel and the one above it, so the eight are two loads of four floats. A border repeats the
// faces, and breaks up the power-of-two pitches that thrash a cache.
#pragma once

#include <span>

#include "algorithms/raycast/march.hpp"
#include "algorithms/raycast/raycast.hpp"
#include "backends/cpu/buffer.hpp"

namespace triptych::raycast {

class PairedVolume {
 public:
  static constexpr const char* kNote = "slice pairs";
  static constexpr Cost kCost{.flops = 31, .repack_bytes = 12};

  // Whether there is memory for it, and 32-bit indices reach all of it.
  static bool fits(const Device& device, const Extent& size);

  PairedVolume(Device& device, const Extent& size, int threads);

  void load(std::span<const float> voxels, StageClock& clock);
  [[nodiscard]] double integrate(const March<double>& march) const;

 private:
  void repack(std::span<const float> voxels);

  Extent size_;
  Extent texels_;
  int threads_;
  cpu::Buffer pairs_;
};

}  // namespace triptych::raycast
