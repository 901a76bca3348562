// Blurring along one axis on the GPU, and going on with a kernel while the sums are in registers.
#pragma once

#include "algorithms/morphon/gpu.hpp"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/thread_place.cuh"

namespace triptych::morphon {

// Blocks that follow each other along the blur read much the same values, and should run at about
// the same time. So along z, the launch exchanges y and z.
inline Extent threads_for_blur(const Grid& grid, int axis, const Extent& block) {
  const Extent runs = threads_for_runs(grid, axis);
  return axis == 2 ? Extent{runs.x, runs.z * block.y, ceil_div(runs.y, block.y)} : runs;
}

// Undoes that exchange.
inline __device__ Place place_of_run(int axis) {
  const Place place = cuda::thread_place();
  if (axis != 2) return place;
  return {place.x, static_cast<int>(blockIdx.z * blockDim.y + threadIdx.y),
          static_cast<int>(blockIdx.y)};
}

// A thread blurs a run of pixels along the axis, so that each value it reads serves them all.
template <int D, class Kernel>
__global__ __launch_bounds__(512) void after_blur(Frame frame) {
  using Sums = Values<Kernel::template kChannels<D>>;
  constexpr int kChannels = Kernel::template kChannels<D>;
  const Place first = place_of_run(frame.axis) * run_along(frame.axis);
  const Place along = unit_along(frame.axis);
  if (!frame.grid.has(first)) return;

  for (int done = 0; done < frame.channels; done += kChannels) {
    Sums sums[kRun]{};  // NOLINT(*-c-arrays)
#pragma unroll 4
    for (int tap = -frame.radius; tap < frame.radius + kRun; ++tap) {
      const float* source = frame.source + frame.grid.clamped_index(first + tap * along);
#pragma unroll
      for (int channel = 0; channel < kChannels; ++channel) {
        const float value = __ldg(source + channel * frame.grid.count());
#pragma unroll
        for (int i = 0; i < kRun; ++i) sums[i][channel] += __ldg(frame.weights() + tap - i) * value;
      }
    }
#pragma unroll
    for (int i = 0; i < kRun; ++i) {
      if (frame.grid.has(first + i * along))
        Kernel::template finish<D>(frame, first + i * along, sums[i]);
    }
    frame.source += kChannels * frame.grid.count();
    frame.target += kChannels * frame.grid.count();
  }
}

}  // namespace triptych::morphon
