// Which pixels of an image show nothing. A mask lies in the same memory as its image.
#pragma once

#include "backends/extent.hpp"
#include "backends/support/storage.hpp"

namespace triptych::morphon {

// 1 for each pixel that shows something, and otherwise 0. It is empty if all do.
using Mask = Storage<float>;

// The meaning of a constant value that surrounds an image.
enum class Surround : std::uint8_t {
  unknown,
  padding,     // outside a field of view
  background,  // around an object, whose outline moves with it
};

// Masks NaN and padding. An unknown surround counts as padding if the `other` image has the same
// outline, or if the region inside is convex and either reaches the image's edge or has no outline
// in `other`. `other` is empty if it is on another grid.
Mask find_mask(const Extent& size, ArrayView<const float> image, ArrayView<const float> other,
               Surround surround);

// Continues the image smoothly where it is masked, so that the mask's edge is no edge in it.
void fill_masked(const Extent& size, const Mask& mask, ArrayView<float> image);

// Fades the mask to almost 0 within two pixels of its edge, where the filters see filled-in values.
void feather(const Extent& size, const Mask& mask, ArrayView<float> faded);

// A mask that hides nothing, and is not empty.
Mask full_mask(const Extent& size, Memory memory);
// The number of pixels that the mask shows, or that both do.
double shown_pixels(ArrayView<const float> mask);
double shown_in_both(const Mask& one, const Mask& other);

}  // namespace triptych::morphon
