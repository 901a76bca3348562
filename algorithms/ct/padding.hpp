// Columns that are added on either side of a detector. If the object is truncated, they extrapolate
// each row as a cylinder's projection. Otherwise they are zero.
#pragma once

#include <cmath>
#include <vector>

#include "algorithms/ct/scan/shadow.hpp"

namespace triptych::ct {

struct Padding {
  std::int64_t before = 0;
  std::int64_t after = 0;
};

// The padding that adds all columns whose rays pass within `radius_mm` of the axis.
Padding padding_within(const View& view, const Extent& detector, double radius_mm);
// The same views, with the padded detector.
Scan padded(Scan scan, const Padding& padding);

// For each column of the padded detector, how far the square of a line integral has fallen since
// the row's measured end. It is 0 within the row, and infinite if there is no cylinder.
std::vector<float> make_falloff(const View& view, const Extent& detector, const Padding& padding,
                                const Cylinder& beyond_sides);

TRIPTYCH_HOST_DEVICE inline float continue_row(float last_measured, float falloff) {
  const float edge = std::fmax(last_measured, 0.0F);
  return std::sqrt(std::fmax(edge * edge - falloff, 0.0F));
}

// Calls put(column, value) for each column of the padded row.
template <class Put>
void pad_row(std::span<const float> row, const Padding& padding, std::span<const float> falloff,
             const Put& put) {
  const std::int64_t end = padding.before + std::ssize(row);
  for (std::int64_t column = 0; column < padding.before; ++column) {
    put(column, continue_row(row.front(), falloff[column]));
  }
  for (std::int64_t column = padding.before; column < end; ++column) {
    put(column, row[column - padding.before]);
  }
  for (std::int64_t column = end; column < end + padding.after; ++column) {
    put(column, continue_row(row.back(), falloff[column]));
  }
}

// The `views`, with their rows padded to the width of `detector`. On the host, the values last as
// long as the source. On a device, each view takes the place of the previous one.
ViewSource pad_views(const Strips& views, const Extent& detector, const Padding& padding,
                     std::span<const float> falloff);

}  // namespace triptych::ct
