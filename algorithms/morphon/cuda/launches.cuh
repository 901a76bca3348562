// The three ways in which a kernel is run on the GPU.
#pragma once

#include "algorithms/morphon/gpu.hpp"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/thread_place.cuh"

namespace triptych::morphon {

// From one thread's pixels to the next's, where each takes a run along that axis.
inline __device__ Place run_along(int axis) {
  return Place{1, 1, 1} + (kRun - 1) * unit_along(axis);
}

// The slides' way: a thread for each pixel.
template <int D, class Kernel>
__global__ void at_each_pixel(Frame frame) {
  const Place place = cuda::thread_place();
  if (frame.grid.has(place)) Kernel::template at<D>(frame, place);
}

// A thread blurs a run of pixels along the axis, so that each value it reads serves them all, and
// goes on with the kernel while the sums are in its registers.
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

// A block's pixels and their surroundings. Its threads' runs lie along the last axis.
template <int D, int kReach>
struct Tile {
  static constexpr int kX = kTileColumns + 2 * kReach;
  static constexpr int kY = (D == 2 ? kRun : 1) * kTileRows + 2 * kReach;
  static constexpr int kZ = D == 2 ? 1 : kRun + 2 * kReach;

  static __device__ int index(Place at) { return (at.z * kY + at.y) * kX + at.x; }

  __device__ void load(const Frame& frame, Place corner) {
    for (int i = cuda::thread_rank(); i < kX * kY * kZ; i += kTileColumns * kTileRows) {
      values[i] =
          frame.source[frame.grid.clamped_index(corner + Place{i % kX, i / kX % kY, i / kX / kY})];
    }
    __syncthreads();
  }

  float values[kX * kY * kZ];  // NOLINT(*-c-arrays)
};

template <int D>
__device__ __forceinline__ void add_taps(const TapPair* taps, float behind, float ahead,
                                         Responses<D>& sums) {
#pragma unroll
  for (int pair = 0; pair < kFilters<D> / 2; ++pair) {
    const TapPair both = taps[pair];
    sums[4 * pair] += both.first.re * (behind + ahead);
    sums[4 * pair + 1] += both.first.im * (behind - ahead);
    sums[4 * pair + 2] += both.second.re * (behind + ahead);
    sums[4 * pair + 3] += both.second.im * (behind - ahead);
  }
}

// The source comes through shared memory, and each folded tap serves a run of pixels from both
// sides.
template <int D, class Kernel>
__global__ __launch_bounds__(kTileColumns* kTileRows) void after_filter(Frame frame) {
  using Taps = Stencil<D, Kernel::kMethod>;
  constexpr int kReach = Taps::kReach;
  __shared__ Tile<D, kReach> tile;
  const Place along = unit_along(D - 1);
  const Place first = cuda::thread_place() * run_along(D - 1);
  const Place thread{static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y), 0};
  const Place in_tile = thread * run_along(D - 1) + Place{kReach, kReach, D == 3 ? kReach : 0};
  tile.load(frame, first - in_tile);
  if (!frame.grid.has(first)) return;

  Responses<D> sums[kRun]{};  // NOLINT(*-c-arrays)
#pragma unroll 1
  for (int row = 0; row < Taps::kFoldedRows; ++row) {
#pragma unroll
    for (int column = 0; column < Taps::kWidth; ++column) {
      const int offset = Tile<D, kReach>::index(Taps::offset_of_row(row)) + column;
#pragma unroll
      for (int i = 0; i < kRun; ++i) {
        const float* middle = tile.values + Tile<D, kReach>::index(in_tile + i * along);
        add_taps<D>(frame.taps_at<D>(row * Taps::kWidth + column), middle[-offset], middle[offset],
                    sums[i]);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < kRun; ++i) {
    if (frame.grid.has(first + i * along))
      Kernel::template finish<D>(frame, first + i * along, sums[i]);
  }
}

}  // namespace triptych::morphon
