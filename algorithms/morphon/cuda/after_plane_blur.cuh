// Blurring along y and x in one kernel, which goes on with another kernel's work on the sums.
#pragma once

#include <array>

#include "algorithms/morphon/gpu.hpp"
#include "backends/cuda/thread_place.cuh"

namespace triptych::morphon {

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

// A block's tile of a few planes. A plane is one channel of one slice, and planes follow each other
// in memory. Each value that a thread reads serves a whole column of the tile, or four of a row.
template <int kPlanes, int kRows, int kRadius>
struct PlaneTile {
  static constexpr int kSpan = kPlaneColumns + 2 * kRadius;
  static constexpr int kPitch = (kSpan + 3) / 4 * 4;
  static constexpr int kThreads = kPlanes > 3 ? 512 : 256;

  // The planes are blocks of `kPlanes` along the launch's z.
  static Extent threads_for(const Frame& frame) {
    const Place& sides = frame.grid.sides;
    return {ceil_div(sides.x, kPlaneColumns) * kThreads, ceil_div(sides.y, kRows),
            ceil_div(frame.channels * sides.z, kPlanes)};
  }

  static __device__ Place corner() {
    return Vec3<unsigned>{blockIdx.x * kPlaneColumns, blockIdx.y * kRows, blockIdx.z * kPlanes}
        .as<int>();
  }

  static __device__ __forceinline__ Values<kRows + 2 * kRadius> load_column(const float* column,
                                                                            Place sides) {
    const int top = corner().y - kRadius;
    Values<kRows + 2 * kRadius> values;
    if (top >= 0 && top + values.kSize <= sides.y) {
      column += top * sides.x;
#pragma unroll
      for (int row = 0; row < values.kSize; ++row) values[row] = __ldg(column + row * sides.x);
    } else {
#pragma unroll
      for (int row = 0; row < values.kSize; ++row)
        values[row] = __ldg(column + clamped(top + row, sides.y) * sides.x);
    }
    return values;
  }

  __device__ __forceinline__ void blur_along_y(const Frame& frame,
                                               const Weights<kRadius>& weights) {
    const Place sides = frame.grid.sides;
    for (int i = threadIdx.x; i < kPlanes * kSpan; i += kThreads) {
      const int x = clamped(corner().x - kRadius + i % kSpan, sides.x);
      const int plane = min(corner().z + i / kSpan, frame.channels * sides.z - 1);
      const auto column = load_column(frame.source + frame.grid.index({x, 0, plane}), sides);
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        along_y[i / kSpan * kRows + row][i % kSpan] =
            weights.blur([&](int tap) { return column[row + kRadius + tap]; });
      }
    }
    __syncthreads();
  }

  __device__ __forceinline__ void blur_along_x(const Weights<kRadius>& weights) {
    constexpr int kQuads = kPlaneColumns / 4;
    for (int i = threadIdx.x; i < kPlanes * kRows * kQuads; i += kThreads) {
      const auto* const source = reinterpret_cast<const float4*>(along_y[i / kQuads].data());
      std::array<float4, kPitch / 4 - kQuads + 1> quads;
#pragma unroll
      for (int k = 0; k < std::ssize(quads); ++k) quads[k] = source[i % kQuads + k];
      const float* const own = &quads[0].x + kRadius;
      const auto at = [&](int x) { return weights.blur([&](int tap) { return own[x + tap]; }); };
      reinterpret_cast<float4*>(blurred[i / kQuads].data())[i % kQuads] = {at(0), at(1), at(2),
                                                                           at(3)};
    }
    __syncthreads();
  }

  alignas(16) std::array<std::array<float, kPitch>, kPlanes * kRows> along_y;
  alignas(16) std::array<std::array<float, kPlaneColumns>, kPlanes * kRows> blurred;
};

// A kernel that only stores takes any three planes. Any other needs all the channels of an image.
template <class Kernel>
inline constexpr bool kOnlyStores = std::is_same_v<Kernel, kernels::BlurAndStore>;
template <class Kernel>
inline constexpr int kPlanesFor = kOnlyStores<Kernel> ? 3 : Kernel::template kChannels<2>;
template <class Kernel, int kRows, int kRadius>
using TileFor = PlaneTile<kPlanesFor<Kernel>, kRows, kRadius>;

// `first` has the first plane as its z.
template <int kPlanes>
__device__ __forceinline__ void store_planes(const Frame& frame, Place first,
                                             const Values<kPlanes>& values) {
#pragma unroll
  for (int plane = 0; plane < kPlanes; ++plane) {
    if (first.z + plane < frame.channels * frame.grid.sides.z)
      frame.target[frame.grid.index(first + Place{0, 0, plane})] = values[plane];
  }
}

// Told that two resident blocks are enough, the compiler issues a column's loads together.
// Otherwise it saves registers by waiting for some.
template <class Kernel, int kRows, int kRadius>
__global__ __launch_bounds__(TileFor<Kernel, kRows, kRadius>::kThreads,
                             2) void after_plane_blur(Frame frame) {
  using Tile = TileFor<Kernel, kRows, kRadius>;
  __shared__ Tile tile;
  const Weights<kRadius> weights(frame);
  tile.blur_along_y(frame, weights);
  tile.blur_along_x(weights);

  constexpr int kPlanes = kPlanesFor<Kernel>;
  const int column = threadIdx.x % kPlaneColumns;
#pragma unroll
  for (int row = threadIdx.x / kPlaneColumns; row < kRows; row += Tile::kThreads / kPlaneColumns) {
    const Place place = Tile::corner() + Place{column, row, 0};
    if (place.x >= frame.grid.sides.x || place.y >= frame.grid.sides.y) return;
    Values<kPlanes> sums;
#pragma unroll
    for (int plane = 0; plane < kPlanes; ++plane)
      sums[plane] = tile.blurred[plane * kRows + row][column];
    if constexpr (kOnlyStores<Kernel>) {
      store_planes(frame, place, sums);
    } else {
      Kernel::template finish<2>(frame, place, sums);
    }
  }
}

}  // namespace triptych::morphon
