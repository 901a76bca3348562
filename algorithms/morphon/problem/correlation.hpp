// Pearson's correlation, of values with weights.
#pragma once

#include "backends/support/vec3.hpp"

namespace triptych::morphon {

class Correlation {
 public:
  void add(double a, double b, double weight = 1) {
    sums_ = sums_ + weight * Vec3d{a, b, 1};
    products_ = products_ + weight * Vec3d{a * a, b * b, a * b};
  }
  [[nodiscard]] double weight() const { return sums_.z; }
  // NaN where either is constant.
  [[nodiscard]] double value() const {
    const Vec3d spreads =
        sums_.z * products_ - Vec3d{sums_.x * sums_.x, sums_.y * sums_.y, sums_.x * sums_.y};
    return spreads.z / std::sqrt(spreads.x * spreads.y);
  }

 private:
  Vec3d sums_;
  Vec3d products_;
};

}  // namespace triptych::morphon
