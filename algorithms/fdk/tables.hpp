// The weights and the filter in the form that every backend's kernels take.
#pragma once

#include <vector>

#include "algorithms/fdk/weights.hpp"
#include "backends/array.hpp"

namespace triptych::fdk {

struct Tables {
  Tables(const Options& options, std::int64_t fft_length);

  // Columns are those of the padded detector.
  Array pixel_weights;         // [row][column]
  Array view_weights;          // [view][column]
  std::vector<float> falloff;  // see ct::make_falloff()
  // The filter's spectrum, over the FFT's length. It is real, so one complex FFT filters two rows.
  std::vector<float> response;
  float gain = 0;  // No filtered value exceeds the scan's largest by more than this factor.

 private:
  Tables(const Options& options, const Weights& weights, std::int64_t fft_length);
};

}  // namespace triptych::fdk
