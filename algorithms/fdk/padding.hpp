// The columns that FDK adds beside the detector before it filters a row.
//
// A shifted detector is padded until it is symmetric about the axis, because the ramp filter
// spreads a row beyond its end, and the voxels out there need that. A row that cuts the object off
// is continued by a cylinder, because a step at its end would brighten the whole slice.
#pragma once

#include <cmath>
#include <vector>

#include "algorithms/fdk/options.hpp"

namespace triptych::fdk {

struct Padding {
  std::int64_t before = 0;
  std::int64_t after = 0;
};

Padding padding_of(const Options& options);
// The same views, with the padded detector.
ct::Scan padded_scan(const Options& options);

// For each column of the padded detector, how far the square of a line integral has fallen since
// the row's measured end. It is 0 within the row, and infinite where the padding is empty.
std::vector<float> make_falloff(const Options& options);

TRIPTYCH_HOST_DEVICE inline float continue_row(float last_measured, float falloff) {
  const float edge = std::fmax(last_measured, 0.0F);
  return std::sqrt(std::fmax(edge * edge - falloff, 0.0F));
}

// Whether the axis is at least a pixel, and 1 % of the detector's width, from its centre.
bool is_shifted(const Options& options);

}  // namespace triptych::fdk
