// The volume where the caller has it, sampled one point at a time in double.
#pragma once

#include <cstdint>
#include <span>

#include "algorithms/raycast/march.hpp"
#include "algorithms/raycast/raycast.hpp"
#include "backends/cpu/between.hpp"

namespace triptych::raycast {

class PlainVolume {
 public:
  static constexpr const char* kNote = "scalar";
  static constexpr Cost kCost{.flops = 31};

  PlainVolume(Device& /*device*/, const Extent& size, int /*threads*/) : size_(size) {}
  PlainVolume(std::span<const float> voxels, const Extent& size) : size_(size), voxels_(voxels) {}

  void load(std::span<const float> voxels, StageClock& /*clock*/) { voxels_ = voxels; }

  [[nodiscard]] double integrate(const March<double>& march) const {
    double sum = march.first_weight * sample(march.first) + march.last_weight * sample(march.last);
    for (int k = 1; k < march.last_index; ++k) {
      sum += sample(march.first + static_cast<double>(k) * march.stride);
    }
    return march.stride_mm * sum;
  }

 private:
  [[nodiscard]] double sample(Vec3d point) const {
    const cpu::Between x(point.x, size_.x);
    const cpu::Between y(point.y, size_.y);
    const cpu::Between z(point.z, size_.z);
    const auto in_row = [&](std::int64_t row) {
      return x.blend(voxels_[row * size_.x + x.low], voxels_[row * size_.x + x.high]);
    };
    const auto in_slice = [&](std::int64_t slice) {
      return y.blend(in_row(slice * size_.y + y.low), in_row(slice * size_.y + y.high));
    };
    return z.blend(in_slice(z.low), in_slice(z.high));
  }

  Extent size_;
  std::span<const float> voxels_;
};

}  // namespace triptych::raycast
