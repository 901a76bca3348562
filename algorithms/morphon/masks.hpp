// Which pixels of an image show nothing.
#pragma once

#include <span>
#include <vector>

#include "backends/extent.hpp"

namespace triptych::morphon {

// 1 for each pixel that shows something, and otherwise 0. It is empty if all do.
using Mask = std::vector<float>;

// Leaves out NaN, and a constant that surrounds a field of view. That is convex, or is the same in
// the `other` image if that is on this grid. Any other outline may be the object's own, which
// moves.
Mask find_mask(const Extent& size, std::span<const float> image, std::span<const float> other);

// Continues the image smoothly where it is masked, so that the mask's edge is no edge in it.
void fill_masked(const Extent& size, const Mask& mask, std::span<float> image);

// Lets it fall to almost 0 within the two pixels from its edge, whose filters see what was filled
// in.
void feather(const Extent& size, Mask& mask);

}  // namespace triptych::morphon
