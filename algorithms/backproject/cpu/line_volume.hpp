// A volume as lines of voxels that lie together in memory. Lines along z suit an upright detector,
// which sees each of them in one column.
#pragma once

#include <span>

#include "backends/cpu/buffer.hpp"
#include "backends/support/vec3.hpp"

namespace triptych::backproject {

class LineVolume {
 public:
  enum class Lines : std::uint8_t { along_x, along_z };

  // A zero follows the last voxel, for a load of two at a time.
  static constexpr std::int64_t kPadding = 1;

  LineVolume(Device& device, const Extent& size, Lines lines, int threads);

  // Reorders (x, y, z) to the axes as they are stored, the lines' own first.
  template <class Triple>
  [[nodiscard]] Triple to_stored(const Triple& xyz) const {
    return lines_ == Lines::along_z ? Triple{xyz.z, xyz.x, xyz.y} : xyz;
  }

  [[nodiscard]] Extent stored_size() const { return to_stored(size_); }
  [[nodiscard]] std::span<const float> values() const { return voxels_.values(); }
  // A line, by its indices on the second and third stored axes.
  [[nodiscard]] std::span<float> line(std::int64_t across, std::int64_t down) {
    const Extent size = stored_size();
    return voxels_.values().subspan((down * size.y + across) * size.x, size.x);
  }

  void zero();
  // Copies as many whole slices [y][x] as `out` holds.
  void read(std::int64_t first_slice, std::span<float> out) const;

 private:
  Extent size_;
  Lines lines_;
  int threads_;
  cpu::Buffer voxels_;
};

}  // namespace triptych::backproject
