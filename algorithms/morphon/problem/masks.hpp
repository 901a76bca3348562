// Which pixels of an image show nothing.
#pragma once

#include <span>
#include <vector>

#include "backends/extent.hpp"

namespace triptych::morphon {

// 1 for each pixel that shows something, and otherwise 0. It is empty if all do.
using Mask = std::vector<float>;

// What the constant that surrounds an image is.
enum class Surround : std::uint8_t {
  unknown,
  padding,     // outside a field of view
  background,  // around an object, whose outline moves with it
};

// Leaves out NaN and padding. An unknown surround is padding if the `other` image is on this grid
// and has the same outline. So is one around a convex region that reaches the image's edge, or that
// the other image lacks. `other` is empty if it is on another grid.
Mask find_mask(const Extent& size, std::span<const float> image, std::span<const float> other,
               Surround surround);

// Continues the image smoothly where it is masked, so that the mask's edge is no edge in it.
void fill_masked(const Extent& size, const Mask& mask, std::span<float> image);

// Lets it fall to almost 0 within the two pixels from its edge, whose filters see what was filled
// in.
void feather(const Extent& size, Mask& mask);

}  // namespace triptych::morphon
