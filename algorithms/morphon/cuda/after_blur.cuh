// Two ways to blur on the GPU, and to go on with a kernel while the sums are in registers.
#pragma once

#include "algorithms/morphon/gpu.hpp"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/thread_place.cuh"

namespace triptych::morphon {

// A thread blurs a run of pixels along the axis, so that each value it reads serves them all.
template <int D, class Kernel>
__global__ __launch_bounds__(512) void after_blur(Frame frame) {
  using Sums = Values<Kernel::template kChannels<D>>;
  constexpr int kChannels = Kernel::template kChannels<D>;
  const Place first = cuda::thread_place() * run_along(frame.axis);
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

// Half a Gaussian, from its middle on and with zeros past its end.
template <int kRadius>
struct Weights {
  __device__ explicit Weights(const Frame& frame) {
#pragma unroll
    for (int tap = 0; tap <= kRadius; ++tap)
      values[tap] = tap <= frame.radius ? __ldg(frame.weights() + tap) : 0;
  }

  template <class Lookup>
  [[nodiscard]] __device__ __forceinline__ float blur(const Lookup& value) const {
    float sum = values[0] * value(0);
#pragma unroll
    for (int tap = 1; tap <= kRadius; ++tap) sum += values[tap] * (value(-tap) + value(tap));
    return sum;
  }

  Values<kRadius + 1> values{};
};

// Every channel of a block's rows, as far to each side as the blur reaches, once blurred along y.
template <int D, int kRadius>
struct BlurredRows {
  static constexpr int kWidth = kPlaneColumns + 2 * kRadius;

  // A thread takes a column of one channel, and reads each of its values once.
  __device__ __forceinline__ void fill(const Frame& frame, const Weights<kRadius>& weights,
                                       Place corner) {
    for (int i = cuda::thread_rank(); i < frame.channels * kWidth;
         i += kPlaneColumns * kPlaneRows) {
      const int x = clamped(corner.x - kRadius + i % kWidth, frame.grid.sides.x);
      const float* top =
          frame.source + i / kWidth * frame.grid.count() + frame.grid.index({x, 0, corner.z});
      Values<kPlaneRows + 2 * kRadius> column{};
#pragma unroll
      for (int row = 0; row < column.kSize; ++row) {
        const int y = clamped(corner.y - kRadius + row, frame.grid.sides.y);
        column[row] = __ldg(top + y * frame.grid.sides.x);
      }
#pragma unroll
      for (int row = 0; row < kPlaneRows; ++row)
        values[row][i] = weights.blur([&](int tap) { return column[row + kRadius + tap]; });
    }
    __syncthreads();
  }

  [[nodiscard]] __device__ const float* own_pixel(int channel) const {
    return &values[threadIdx.y][channel * kWidth + kRadius + threadIdx.x];
  }

  float values[kPlaneRows][Equations<D>::kSize * kWidth];  // NOLINT(*-c-arrays)
};

// Blurs along y into shared memory, and from there along x. Told that two resident blocks are
// enough, the compiler issues a column's loads together. Otherwise it saves registers by waiting
// for some.
template <int D, class Kernel, int kRadius>
__global__ __launch_bounds__(kPlaneColumns* kPlaneRows, 2) void after_plane_blur(Frame frame) {
  constexpr int kChannels = Kernel::template kChannels<D>;
  __shared__ BlurredRows<D, kRadius> rows;
  const Place place = cuda::thread_place();
  const Weights<kRadius> weights(frame);
  rows.fill(frame, weights, place - cuda::place_in_block());
  if (!frame.grid.has(place)) return;

  for (int done = 0; done < frame.channels; done += kChannels) {
    Values<kChannels> sums{};
#pragma unroll
    for (int channel = 0; channel < kChannels; ++channel) {
      const float* own = rows.own_pixel(done + channel);
      sums[channel] = weights.blur([own](int tap) { return own[tap]; });
    }
    Kernel::template finish<D>(frame, place, sums);
    frame.target += kChannels * frame.grid.count();
  }
}

}  // namespace triptych::morphon
