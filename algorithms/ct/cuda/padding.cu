// Pads the rows of a scan that lies on a device, as pad_row() does on the host.
#include "algorithms/ct/scan/on_device.hpp"
#include "backends/cuda/values/for_each.cuh"

namespace triptych::ct {
namespace {

// A thread for each pixel of the padded view, whose rows have `columns`.
__global__ void pad_view(std::int64_t count, const float* view, std::int64_t columns,
                         Padding padding, const float* falloff, float* padded) {
  const std::int64_t pixel = cuda::thread_index();
  if (pixel >= count) return;
  const std::int64_t measured = columns - padding.before - padding.after;
  const std::int64_t column = pixel % columns;
  const std::int64_t wanted = column - padding.before;
  const std::int64_t nearest = std::clamp<std::int64_t>(wanted, 0, measured - 1);
  const float value = view[pixel / columns * measured + nearest];
  padded[pixel] = nearest == wanted ? value : continue_row(value, falloff[column]);
}

}  // namespace

ViewSource pad_views_on_device(const Strips& views, const Extent& detector, const Padding& padding,
                               std::span<const float> falloff) {
  const Storage<float> falloff_there(falloff, Memory::cuda);
  const Storage<float> padded(detector.count(), Memory::cuda);
  return [=](std::int64_t view) {
    cuda::launch_for_each(pad_view, detector.count(), views.view(view).data(), detector.x, padding,
                          falloff_there.data(), padded.data());
    return padded.view();
  };
}

}  // namespace triptych::ct
