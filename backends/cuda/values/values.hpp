// The CUDA side of backends/values.hpp. This header needs no toolkit.
#pragma once

#include "backends/values.hpp"

namespace triptych::cuda {

// Both take effect in the order of launch_stream(), so that neither waits for the device.
void* allocate_in_order(std::size_t bytes);
void free_in_order(void* memory);

// This thread's host memory that kernels write to directly, which spares a reduction a copy.
inline constexpr std::size_t kPartialResultBytes = 1 << 15;
void* partial_results();

// At least one side of a copy lies on the device.
void copy_bytes(ArrayView<const std::byte> source, ArrayView<std::byte> target);
void copy_values(const Strips& source, ArrayView<float> target);
void copy_values(std::span<const std::uint16_t> samples, ArrayView<float> target);
ValueRange range_of_values(ArrayView<const float> values);

}  // namespace triptych::cuda
