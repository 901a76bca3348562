// The constant region around an image.
#pragma once

#include "backends/extent.hpp"
#include "backends/support/storage.hpp"

namespace triptych::morphon {

struct Outline {
  Extent size;
  // Not 0 for the pixels that the border's value reaches without a break, along a row or a column.
  // Empty if the border has no such value.
  Storage<std::uint8_t> outside;
  std::int64_t inside = 0;      // pixels
  std::int64_t in_hollows = 0;  // outside, and reached along only one of the axes
  std::int64_t at_edge = 0;     // inside, and within a pixel of the image's edge
  std::int64_t changes = 0;     // inside, and unlike the pixel before

  // Whether over 1 % of the image is outside.
  [[nodiscard]] bool exists() const { return 100 * inside < 99 * size.count(); }
  // Few enough pixels to be the image's own values by chance.
  [[nodiscard]] bool is_negligible(std::int64_t pixels) const { return 500 * pixels < inside; }
  [[nodiscard]] bool is_convex() const { return is_negligible(in_hollows); }
  // A flat shape would have nothing left to register by.
  [[nodiscard]] bool holds_texture() const { return 2 * changes > inside; }
};

Outline outline_of(const Extent& size, ArrayView<const float> image);
// Both must exist.
bool are_alike(const Outline& one, const Outline& other);

}  // namespace triptych::morphon
