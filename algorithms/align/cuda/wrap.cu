// Pads particles that lie on a device.
#include "algorithms/align/problem/resize.hpp"
#include "backends/cuda/values/for_each.cuh"

namespace triptych::align {
namespace {

__global__ void repeat_pixels(std::int64_t count, const float* images, std::int64_t pixels,
                              const std::int64_t* sources, std::int64_t larger_pixels,
                              float* larger) {
  const std::int64_t i = cuda::thread_index();
  if (i < count) larger[i] = images[i / larger_pixels * pixels + sources[i % larger_pixels]];
}

}  // namespace

Array wrapped_around_on_device(ArrayView<const float> images, const Extent& size,
                               const Extent& larger) {
  const Storage<std::int64_t> sources(wrapping_sources(size, larger), Memory::cuda);
  Array result({.shape = {std::ssize(images) / size.count(), larger.y, larger.x}}, Memory::cuda);
  cuda::launch_for_each(repeat_pixels, result.layout().count(), images.data(), size.count(),
                        sources.data(), larger.count(), result.view().data());
  return result;
}

}  // namespace triptych::align
