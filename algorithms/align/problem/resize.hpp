// Stacks of images on another grid. The centre pixel stays the centre.
#pragma once

#include <span>
#include <vector>

#include "backends/array.hpp"

namespace triptych::align {

// The size of one image of the stack.
Extent image_size(const Layout& stack);
std::int64_t image_count(const Layout& stack);
std::span<const float> image_in(const Array& stack, std::int64_t index);

// Each image less the mean of its edge, times `gain`, magnified by `scale` with a Lanczos filter
// and cut or filled with zeros to `size`.
Array resized(const Array& stack, double scale, const Extent& size, float gain = 1);

// Each image continued periodically to the larger size, which keeps its noise the same throughout.
std::vector<float> wrapped_around(std::span<const float> images, const Extent& size,
                                  const Extent& larger);

// The same, for images on a CUDA device.
Array wrapped_around_on_device(ArrayView<const float> images, const Extent& size,
                               const Extent& larger);
// For each pixel of the larger image, the pixel that it repeats.
std::vector<std::int64_t> wrapping_sources(const Extent& size, const Extent& larger);

}  // namespace triptych::align
