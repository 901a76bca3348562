// From Hounsfield units to attenuation.
#pragma once

#include <algorithm>

#include "backends/array_view.hpp"
#include "backends/support/vec3.hpp"

namespace triptych::raycast {

// Scanners pad the corners with values below air's.
TRIPTYCH_HOST_DEVICE inline float attenuation_of(float hounsfield, float water) {
  return water * std::max(1 + hounsfield / 1000, 0.0F);
}

void convert_hounsfield_units_on_device(ArrayView<float> volume, float water);

}  // namespace triptych::raycast
