// The weights and the filter in the form that every backend's kernels take.
#pragma once

#include <vector>

#include "algorithms/fdk/options.hpp"
#include "backends/array.hpp"

namespace triptych::fdk {

struct Tables {
  Tables(const Options& options, std::int64_t fft_length);

  Array cosines;       // [row][column]
  Array view_weights;  // [view][column], with what the back-projector's 1 / t² leaves out
  // The filter's spectrum, over the FFT's length. It is real, so one complex FFT filters two rows.
  std::vector<float> response;
  float gain = 0;  // No filtered value exceeds the scan's largest by more than this factor.
};

}  // namespace triptych::fdk
