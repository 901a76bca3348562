// Adds an image to a line of voxels, in the widest instructions that the processor has.
#pragma once

#include <cstdint>
#include <span>

#include "algorithms/backproject/lookup.hpp"

namespace triptych::backproject {

// Vector loads may read this many values past an image, or past a scratch buffer of one column.
inline constexpr std::int64_t kSimdPadding = 128;

struct Image {
  const float* pixels;  // [column][row]
  std::int64_t columns;
  std::int64_t rows;

  [[nodiscard]] const float* column(std::int64_t index) const { return pixels + index * rows; }
};

// Voxel k projects to first + k · step.
struct Line {
  Vec3f first;
  Vec3f step;
  std::span<float> voxels;
};

void simd_add_line(const Lookup& lookup, const Image& image, const Line& line);
// For a line that the detector sees as a Column.
void simd_add_column(const Lookup& lookup, const Image& image, const Line& line,
                     std::span<float> scratch);

}  // namespace triptych::backproject
