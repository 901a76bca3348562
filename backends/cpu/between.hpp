// Linear interpolation along one axis, as a texture unit does it: element i has its centre at i +
// ½, and coordinates are clamped to the outer centres.
#pragma once

#include <algorithm>
#include <cstdint>

#include "backends/support/vec3.hpp"

namespace triptych::cpu {

template <class Real>
struct Between {
  TRIPTYCH_HOST_DEVICE Between(Real coordinate, std::int64_t side) {
    const Real clamped = std::clamp(coordinate - Real{0.5}, Real{0}, static_cast<Real>(side - 1));
    low = static_cast<std::int64_t>(clamped);
    high = std::min(low + 1, side - 1);
    weight = clamped - static_cast<Real>(low);
  }

  [[nodiscard]] Real blend(Real at_low, Real at_high) const {
    return at_low + weight * (at_high - at_low);
  }

  std::int64_t low;
  std::int64_t high;
  Real weight;  // of the element at `high`
};

}  // namespace triptych::cpu
