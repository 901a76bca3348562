// Colour images are read as grey.
#pragma once

#include <span>

#include "harness/formats/array_file.hpp"
#include "harness/formats/binary/samples.hpp"

namespace triptych {

inline constexpr const char* kColourNote =
    "its colours are read as grey: 0.299 R + 0.587 G + 0.114 B";

// Converts pixels whose first three `channels` are red, green and blue. Returns whether any pixel
// had colour. A grey pixel keeps its level exactly.
inline bool to_grey(std::span<const float> pixels, std::size_t channels, std::span<float> grey) {
  bool has_colour = false;
  for (std::size_t i = 0; i < grey.size(); ++i) {
    const float* pixel = &pixels[i * channels];
    grey[i] = pixel[1] + 0.299F * (pixel[0] - pixel[1]) + 0.114F * (pixel[2] - pixel[1]);
    has_colour = has_colour || pixel[0] != pixel[1] || pixel[2] != pixel[1];
  }
  return has_colour;
}

// Unsigned vectors must be colours, since displacements need a sign.
inline bool is_colour(const Layout& layout, SampleType type) {
  return layout.vectors != Vectors::none && layout.shape.back() >= 3 && type.kind == 'u';
}

// Converts a file whose vectors are RGB pixels.
inline ArrayFile as_grey(ArrayFile file) {
  const Layout& layout = file.array.layout();
  Array grey(layout.without_vectors());
  if (to_grey(file.array.values(), layout.shape.back(), grey.values()))
    file.warnings.emplace_back(kColourNote);
  return {std::move(grey), file.format,   file.dtype,
          file.data_paths, file.warnings, file.is_rescaled};
}

}  // namespace triptych
