// The poses that are tried for each particle and reference.
#pragma once

#include <vector>

#include "algorithms/align/pose.hpp"
#include "backends/extent.hpp"

namespace triptych::align {

// The margin by which a mirrored match must win, so that rounding never decides a tie in its
// favour.
inline constexpr float kTieMargin = 0x1p-18F;

struct Search {
  Extent image;
  int shifts = 7;  // along each side of a grid of ring centres
  double shift_step = 1;
  int rings = 1;  // of radius 1 and up
  int ring_samples = 256;
  bool mirror = true;

  [[nodiscard]] int shift_count() const { return shifts * shifts; }
  // The grid's column or row that is not shifted.
  [[nodiscard]] int middle() const { return shifts / 2; }
  [[nodiscard]] Point centre(double column, double row) const {
    return {(column - middle()) * shift_step, (row - middle()) * shift_step};
  }
  [[nodiscard]] Point centre(int shift) const { return centre(shift % shifts, row_of(shift)); }
  [[nodiscard]] int row_of(int shift) const { return shift / shifts; }
  // Whether a column or row has a neighbour on both sides.
  [[nodiscard]] bool is_inner(int place) const { return place > 0 && place < shifts - 1; }
  // The shifts to the left, to the right, above and below, where the grid has them.
  [[nodiscard]] std::vector<int> neighbours(int shift) const;

  // What a mirrored match's score is lowered by. Scores differ by 2 at most.
  [[nodiscard]] float handicap() const { return mirror ? kTieMargin : 2; }

  // The direction of a ring's sample from its centre. It is exact along the axes and at 30° from
  // them, where rounding would let a neighbouring pixel into an image that is otherwise blank.
  [[nodiscard]] Point direction(int sample) const;

  // The number of rings that stay inside the image at every shift.
  [[nodiscard]] int max_rings() const;
  // The same search, in an image with the margin that its rings need.
  [[nodiscard]] Search with_margin() const;
};

// The number of rings that cover a particle that nearly fills its image.
int particle_radius(const Extent& image);

// The centre pixel's column and row.
Point centre_pixel(const Extent& image);

}  // namespace triptych::align
