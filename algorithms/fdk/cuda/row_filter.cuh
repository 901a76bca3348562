// Weighs and filters a batch of views. A row and its mirror image go through the FFT together, as
// the real and imaginary parts of one, and so come out as the texel of a mirrored image.
#pragma once

#include "algorithms/fdk/fdk.hpp"
#include "backends/support/phasor.hpp"

namespace triptych::fdk {

// A batch of unfiltered views and their weights, in device memory.
struct RawViews {
  const float* pixels;           // [view][row][measured column]
  const float* opposite_pixels;  // likewise, if the images are opposed
  std::int64_t view_pitch;       // from one view's pixels to the next one's
  const float* weights;          // [view][column]
  const float* pixel_weights;    // [row][column]
  const float* falloff;          // [column]
  int columns;                   // with the padding
  int padding_before;
  int measured_columns;
  int rows;
  int count;

  // Their weights follow these views' weights.
  [[nodiscard]] __device__ RawViews opposites() const {
    RawViews others = *this;
    others.pixels = opposite_pixels;
    others.weights += count * columns;
    return others;
  }

  [[nodiscard]] __device__ Phasor weighted_pair(int column, int row, int view) const {
    const float* image = pixels + view * view_pitch;
    const int mirror = rows - 1 - row;
    const int nearest = min(max(column - padding_before, 0), measured_columns - 1);
    Phasor pair{__ldg(image + row * measured_columns + nearest),
                __ldg(image + mirror * measured_columns + nearest)};
    const Phasor own_weights{__ldg(pixel_weights + row * columns + column),
                             __ldg(pixel_weights + mirror * columns + column)};
    const float view_weight = __ldg(weights + view * columns + column);
    if (nearest != column - padding_before) {
      pair = {ct::continue_row(pair.re, falloff[column]),
              ct::continue_row(pair.im, falloff[column])};
    }
    return view_weight * Phasor{own_weights.re * pair.re, own_weights.im * pair.im};
  }

  // `far` is the pair of the opposite view.
  template <class Images>
  __device__ void store_pair(const Images& images, int column, int row, int layer, Phasor near,
                             Phasor far = {}) const {
    images.store(column, rows - 1 - row, layer, {near.im, near.re}, {far.im, far.re});
    images.store(column, row, layer, {near.re, near.im}, {far.re, far.im});
  }
};

template <class Images>
class RowFilter : public Interface {
 public:
  virtual void filter(const RawViews& raw, const Images& images) const = 0;
};

}  // namespace triptych::fdk
