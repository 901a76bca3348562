#include "backends/values.hpp"

#include <algorithm>
#include <cmath>

#include "backends/cuda/values/values.hpp"
#include "backends/device.hpp"

namespace triptych {
namespace {

ValueRange range_on_host(std::span<const float> values) {
  const std::int64_t count = std::ssize(values);
  float min = INFINITY;
  float max = -INFINITY;
  double squares = 0;
#pragma omp parallel for simd reduction(min : min) reduction(max : max) \
    reduction(+ : squares) if (parallel : count > kMebibyte / 4)
  for (std::int64_t i = 0; i < count; ++i) {
    min = values[i] < min ? values[i] : min;
    max = values[i] > max ? values[i] : max;
    squares += static_cast<double>(values[i]) * values[i];
  }
  return {min, max, squares};
}

}  // namespace

void copy_values(const Strips& source, ArrayView<float> target) {
  if constexpr (kBuiltWithCuda) {
    if (source.values.memory() == Memory::cuda || target.memory() == Memory::cuda) {
      cuda::copy_values(source, target);
      return;
    }
  }
  for (std::int64_t strip = 0; strip < source.count; ++strip)
    std::ranges::copy(source[strip], target.host().begin() + strip * source.length);
}

void copy_values(std::span<const std::uint16_t> samples, ArrayView<float> target) {
  if constexpr (kBuiltWithCuda) {
    if (target.memory() == Memory::cuda) {
      cuda::copy_values(samples, target);
      return;
    }
  }
  const std::span<float> values = target.host();
  const std::int64_t count = std::ssize(samples);
#pragma omp parallel for simd if (parallel : count > kMebibyte / 4)
  for (std::int64_t i = 0; i < count; ++i) values[i] = samples[i];
}

std::span<const float> on_host(ArrayView<const float> values, std::vector<float>& scratch) {
  if (values.memory() == Memory::host) return values.host();
  scratch.resize(values.size());
  copy_values(values, scratch);
  return scratch;
}

ValueRange range_of_values(ArrayView<const float> values) {
  if constexpr (kBuiltWithCuda) {
    if (values.memory() == Memory::cuda) return cuda::range_of_values(values);
  }
  return range_on_host(values);
}

// A few values from the middle spare most arrays a whole pass.
bool is_constant(ArrayView<const float> values) {
  const auto varies = [](ArrayView<const float> part) {
    const ValueRange range = range_of_values(part);
    return range.min < range.max;
  };
  const std::int64_t few = std::min<std::int64_t>(ceil_div(std::ssize(values), 64), 1 << 16);
  return !varies(values.subspan(values.size() / 2, few)) && !varies(values);
}

}  // namespace triptych
