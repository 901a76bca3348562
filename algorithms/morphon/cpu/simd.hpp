// The tuned variant's inner loops, in the widest vectors that the processor has.
#pragma once

#include <span>

#include "algorithms/morphon/kernels.hpp"

namespace triptych::morphon {

// Rows are worked on in whole strips of so many pixels, and so are read and written past their
// ends.
inline constexpr int kStrip = 64;

// Several channels of one row of pixels.
struct Rows {
  float* first;
  int pitch;
  int width;
};

// Σ weight · row
void sum_rows(std::span<const float* const> rows, const float* weights, float* sums, int width);

// The responses to the frame's folded taps. `window` has the source's rows around this one, as the
// taps have theirs, and each starts kReach pixels to the left.
void filter_row(const Frame& frame, int dimensions, const Rows& window, const Rows& responses);

// Each calls that kernel's `finish` along the row that starts at `start`.
void finish_row(kernels::FilterAndPose kernel, const Frame& frame, int dimensions, Place start,
                const Rows& rows);
void finish_row(kernels::BlurAndUpdate kernel, const Frame& frame, int dimensions, Place start,
                const Rows& rows);
void finish_row(kernels::BlurAndMorph kernel, const Frame& frame, int dimensions, Place start,
                const Rows& rows);

}  // namespace triptych::morphon
