// The tuned kernels: both stages as matrix products.
#pragma once

#include <array>

#include "algorithms/grappa/kernels.hpp"
#include "backends/cuda/thread_place.cuh"
#include "backends/extent.hpp"

namespace triptych::grappa {

inline constexpr int kSide = 16;  // of a block, and the depth of its tiles

// A block's share of a product, of which each thread keeps kRows × kColumns sums in registers.
template <int kRows, int kColumns>
struct TileProduct {
  static __device__ int row(int i, int lane) { return (blockIdx.x * kRows + i) * kSide + lane; }
  static __device__ int column(int j, int lane) {
    return (blockIdx.y * kColumns + j) * kSide + lane;
  }

  // Σ left(i, k) · right(j, k). They give the factors of this thread's row(i, threadIdx.x) and
  // column(j, threadIdx.x), and are asked for no k past `depth`.
  template <class Left, class Right>
  __device__ __forceinline__ void add(int depth, const Left& left, const Right& right) {
    __shared__ std::array<std::array<Phasor, kRows * kSide>, kSide> lefts;
    __shared__ std::array<std::array<Phasor, kColumns * kSide>, kSide> rights;
    for (int first = 0; first < depth; first += kSide) {
      const int k = first + threadIdx.y;
#pragma unroll
      for (int i = 0; i < kRows; ++i)
        lefts[threadIdx.y][i * kSide + threadIdx.x] = k < depth ? left(i, k) : Phasor{};
#pragma unroll
      for (int j = 0; j < kColumns; ++j)
        rights[threadIdx.y][j * kSide + threadIdx.x] = k < depth ? right(j, k) : Phasor{};
      __syncthreads();
#pragma unroll
      for (int step = 0; step < kSide; ++step) add_terms(lefts[step].data(), rights[step].data());
      __syncthreads();
    }
  }

  // Calls `take(row, column, sum)` for each sum, even one past the product's edge.
  template <class Take>
  __device__ __forceinline__ void deliver(const Take& take) const {
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
#pragma unroll
      for (int j = 0; j < kColumns; ++j)
        take(row(i, threadIdx.x), column(j, threadIdx.y), sums[i][j]);
    }
  }

  __device__ __forceinline__ void add_terms(const Phasor* lefts, const Phasor* rights) {
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      const Phasor left = lefts[i * kSide + threadIdx.x];
#pragma unroll
      for (int j = 0; j < kColumns; ++j)
        sums[i][j] = add_product(sums[i][j], left, rights[j * kSide + threadIdx.y]);
    }
  }

  std::array<std::array<Phasor, kColumns>, kRows> sums{};
};

// Lays some of the fits out as a matrix, [column][fit], for cuBLAS. Each factor of a product gets
// the root of the fit's weight.
static __global__ void gather_fits(Slice slice, Range fits, WidePhasor* matrix) {
  const Plan& plan = slice.plan;
  const auto [row, column, layer] = cuda::thread_place();
  if (row >= fits.count() || column >= plan.columns()) return;
  const int fit = fits.first + row;
  const int place = plan.index_of_fit(fit / plan.fit_points(), fit % plan.fit_points());
  const double weight = plan.balance == Balance::none ? 1 : std::sqrt(slice.fit_factors[fit]);
  matrix[column * fits.count() + row] =
      WidePhasor::of(slice.samples[place + plan.offset_of_column(column)]).times(weight);
}

inline constexpr int kFilledPoints = 4;  // by a thread

// A row for each point and a column for each target, summed over the sources. blockIdx.z is the
// gap.
template <int kTargets>
__global__ __launch_bounds__(kSide* kSide) void fill_in_tiles(Slice slice) {
  using Filling = TileProduct<kFilledPoints, kTargets>;
  const Plan& plan = slice.plan;
  const auto sample = [&](int i, int source) {
    return slice.source_at(plan.place_at(blockIdx.z, Filling::row(i, threadIdx.x)),
                           plan.source(source));
  };
  const auto weight = [&](int j, int source) {
    const int target = min(Filling::column(j, threadIdx.x), plan.targets() - 1);
    return slice.weights[target * plan.sources() + source];
  };
  Filling product;
  product.add(plan.sources(), sample, weight);
  product.deliver([&](int point, int target, Phasor sum) {
    if (target < plan.targets()) slice.offer(plan.place_at(blockIdx.z, point), target, sum);
  });
}

}  // namespace triptych::grappa
