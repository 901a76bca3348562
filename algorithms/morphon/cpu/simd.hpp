// The tuned variant's inner loops, in the widest vectors that the processor has.
#pragma once

#include <span>

#include "algorithms/morphon/kernels.hpp"

namespace triptych::morphon {

// Rows are processed in whole strips of this many pixels, so reads and writes run past their ends.
inline constexpr int kStrip = 64;

// Several channels of one row of pixels.
struct Rows {
  float* first;
  int pitch;
  int width;
};

// Σ weight · row
void sum_rows(std::span<const float* const> rows, const float* weights, float* sums, int width);

// The responses to the frame's folded taps. `window` holds the source rows around this row, in the
// order of the taps' rows, each padded on the left by the filters' reach.
void filter_row(const Frame& frame, int dimensions, Method method, const Rows& window,
                const Rows& responses);

// The kernels that do more than store what they are handed.
using Finisher = std::variant<kernels::FilterAndPose<Method::slides>,
                              kernels::FilterAndPose<Method::compact>, kernels::BlurAndUpdate,
                              kernels::BlurAndMorph, kernels::BlurAndAdd, kernels::BlurAndMove>;

// Calls the kernel's `finish` along the row that starts at `start`.
void finish_row(Finisher kernel, const Frame& frame, int dimensions, Place start, const Rows& rows);

// The kernels that need no convolution, and whose time is worth vectors.
using PixelKernel = std::variant<kernels::Morph, kernels::WeighTensor, kernels::NormaliseTensor,
                                 kernels::Reduce, kernels::Upsample, kernels::Scale>;

// Calls the kernel's `at` along the row that starts at `start`.
void run_along_row(PixelKernel kernel, const Frame& frame, int dimensions, Place start);

}  // namespace triptych::morphon
