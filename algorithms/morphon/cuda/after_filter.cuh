// Filtering on the GPU, and going on with a kernel while the responses are in registers.
#pragma once

#include <span>

#include "algorithms/morphon/gpu.hpp"
#include "backends/cuda/check.hpp"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/stream.hpp"
#include "backends/cuda/thread_place.cuh"

namespace triptych::morphon {

// In constant memory, a tap needs no load of its own. The taps are the same for every registration.
template <class Taps>
// NOLINTNEXTLINE(*-c-arrays)
__constant__ TapPair folded_taps[Taps::kFoldedRows * Taps::kWidth][Taps::kPairs];

template <int D>
void upload_taps(Method method, std::span<const float> tables) {
  const auto upload = [&](const auto& taps) {
    cuda::check(cudaMemcpyToSymbolAsync(taps, tables.data(), sizeof(taps), 0,
                                        cudaMemcpyHostToDevice, cuda::launch_stream()),
                "upload the filters");
  };
  if (method == Method::slides) {
    upload(folded_taps<Stencil<D, Method::slides>>);
  } else {
    upload(folded_taps<Stencil<D, Method::compact>>);
  }
}

// A block's pixels and their surroundings. In a volume, each thread has a run along z.
template <int D, int kReach>
struct Tile {
  static constexpr int kOwn = D == 2 ? 1 : kRun;
  static constexpr int kX = kTileColumns + 2 * kReach;
  static constexpr int kY = kTileRows + 2 * kReach;
  static constexpr int kZ = D == 2 ? 1 : kRun + 2 * kReach;

  static __device__ int index(Place at) { return (at.z * kY + at.y) * kX + at.x; }

  __device__ void load(const Frame& frame, Place corner) {
#pragma unroll 3
    for (int i = cuda::thread_rank(); i < kX * kY * kZ; i += kTileColumns * kTileRows) {
      const Place at = corner + Place{i % kX, i / kX % kY, i / kX / kY};
      values[i] = __ldg(frame.source + frame.grid.clamped_index(at));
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

// Asks for what the pose will read of the fixed image, so that it arrives during the filtering.
template <int D, Method M>
__device__ __forceinline__ void prefetch_fixed(const Frame& frame, Place first, int slices) {
  const auto prefetch = [&](const float* planes, int channels, int index) {
#pragma unroll
    for (int channel = 0; channel < channels; ++channel)
      asm volatile("prefetch.global.L2 [%0];" ::"l"(planes + channel * frame.grid.count() + index));
  };
#pragma unroll
  for (int z = 0; z < slices; ++z) {
    const int index = frame.grid.clamped_index(first + Place{0, 0, z});
    prefetch(frame.responses, 2 * kFilters<D>, index);
    if (M == Method::slides) prefetch(frame.tensor, kEntries<D>, index);
  }
}

// The source comes through shared memory, and each folded tap serves a pixel from both sides.
template <int D, class Kernel>
__global__ __launch_bounds__(kTileColumns* kTileRows, 3) void after_filter(Frame frame) {
  using Taps = Stencil<D, Kernel::kMethod>;
  using Pixels = Tile<D, Taps::kReach>;
  constexpr int kRowsUnrolled = D == 2 ? Taps::kFoldedRows : 1;
  __shared__ Pixels tile;
  const Place first = cuda::thread_place() * Place{1, 1, Pixels::kOwn};
  const Place in_tile = cuda::place_in_block() + Taps::kReach * Place{1, 1, D - 2};
  tile.load(frame, first - in_tile);
  if (!frame.grid.has(first)) return;
  if constexpr (std::is_same_v<Kernel, kernels::FilterAndPose<Kernel::kMethod>>)
    prefetch_fixed<D, Kernel::kMethod>(frame, first, Pixels::kOwn);

  Responses<D> sums[Pixels::kOwn]{};  // NOLINT(*-c-arrays)
#pragma unroll kRowsUnrolled
  for (int row = 0; row < Taps::kFoldedRows; ++row) {
#pragma unroll
    for (int column = 0; column < Taps::kWidth; ++column) {
      const int offset = Pixels::index(Taps::offset_of_row(row)) + column;
#pragma unroll
      for (int z = 0; z < Pixels::kOwn; ++z) {
        const float* middle = tile.values + Pixels::index(in_tile + Place{0, 0, z});
        add_taps<D>(folded_taps<Taps>[row * Taps::kWidth + column], middle[-offset], middle[offset],
                    sums[z]);
      }
    }
  }
#pragma unroll
  for (int z = 0; z < Pixels::kOwn; ++z) {
    const Place place = first + Place{0, 0, z};
    if (frame.grid.has(place)) Kernel::template finish<D>(frame, place, sums[z]);
  }
}

}  // namespace triptych::morphon
