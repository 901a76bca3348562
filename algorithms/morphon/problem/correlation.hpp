// Pearson's correlation, of values with weights.
#pragma once

#include "backends/support/vec3.hpp"

namespace triptych::morphon {

class Correlation {
 public:
  void add(double a, double b, double weight = 1) {
    add_sums(weight * Vec3d{a, b, 1}, weight * Vec3d{a * a, b * b, a * b});
  }
  // Weighted sums of (a, b, 1) and of (a², b², ab).
  void add_sums(const Vec3d& sums, const Vec3d& products) {
    sums_ = sums_ + sums;
    products_ = products_ + products;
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
