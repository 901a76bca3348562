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
// taps have theirs, and each starts the filters' reach to the left.
void filter_row(const Frame& frame, int dimensions, Method method, const Rows& window,
                const Rows& responses);

// The kernels that do more than store what they are handed.
using Finisher = std::variant<kernels::FilterAndPose<Method::slides>,
                              kernels::FilterAndPose<Method::compact>, kernels::BlurAndUpdate,
                              kernels::BlurAndMorph, kernels::BlurAndAdd, kernels::BlurAndMove>;

// Calls its `finish` along the row that starts at `start`.
void finish_row(Finisher kernel, const Frame& frame, int dimensions, Place start, const Rows& rows);

}  // namespace triptych::morphon
