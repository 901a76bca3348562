// The volume where the caller has it, sampled one point at a time in double.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "algorithms/raycast/march.hpp"
#include "algorithms/raycast/raycast.hpp"

namespace triptych::raycast {

class PlainVolume {
 public:
  static constexpr const char* kNote = "scalar";
  static constexpr Cost kCost{.flops = 31};

  PlainVolume(Device& /*device*/, const Extent& size, int /*threads*/) : size_(size) {}

  void load(std::span<const float> voxels, StageClock& /*clock*/) { voxels_ = voxels; }

  [[nodiscard]] double integrate(const March<double>& march) const {
    double sum = march.first_weight * sample(march.first) + march.last_weight * sample(march.last);
    for (int k = 1; k < march.last_index; ++k) {
      sum += sample(march.first + static_cast<double>(k) * march.stride);
    }
    return march.stride_mm * sum;
  }

 private:
  // The two voxels around a texture coordinate, and the weight of the second.
  struct Neighbours {
    std::int64_t low;
    std::int64_t high;
    double weight;

    [[nodiscard]] double blend(double at_low, double at_high) const {
      return at_low + weight * (at_high - at_low);
    }
  };

  static Neighbours neighbours(double coordinate, std::int64_t side) {
    const double clamped = std::clamp(coordinate - 0.5, 0.0, static_cast<double>(side - 1));
    const auto low = static_cast<std::int64_t>(clamped);
    return {low, std::min(low + 1, side - 1), clamped - static_cast<double>(low)};
  }

  [[nodiscard]] double sample(Vec3d point) const {
    const Neighbours x = neighbours(point.x, size_.x);
    const Neighbours y = neighbours(point.y, size_.y);
    const Neighbours z = neighbours(point.z, size_.z);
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
