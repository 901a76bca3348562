// Operations on values wherever they lie. On a device, they go to cuda::launch_stream().
#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "backends/support/strips.hpp"

namespace triptych {

using OwnedValues = std::unique_ptr<float, void (*)(void*)>;

// The target has as many values as the source. Host memory may be used as soon as these return.
void copy_values(const Strips& source, ArrayView<float> target);
inline void copy_values(ArrayView<const float> source, ArrayView<float> target) {
  copy_values(Strips::of(source), target);
}

// A target on a device is sent the samples as they are, in half the bytes, and converts them
// itself.
void copy_values(std::span<const std::uint16_t> samples, ArrayView<float> target);

// For the steps that only the host can take. Values on a device are copied into `scratch`.
std::span<const float> on_host(ArrayView<const float> values, std::vector<float>& scratch);

struct ValueRange {
  // These two pass over NaN.
  float min = std::numeric_limits<float>::infinity();
  float max = -std::numeric_limits<float>::infinity();
  double sum_of_squares = 0;  // finite only if every value is
};

// Waits for the device.
ValueRange range_of_values(ArrayView<const float> values);
// Whether all the values are equal, apart from any NaN. Waits for the device.
bool is_constant(ArrayView<const float> values);

}  // namespace triptych
