// The tuned kernels: both stages as matrix products, whose factors are gathered tile by tile.
#pragma once

#include <array>

#include "algorithms/grappa/kernels.hpp"
#include "backends/extent.hpp"

namespace triptych::grappa {

inline constexpr int kSide = 16;  // of a block, and the depth of its tiles

// A block's share of a product, of which each thread keeps kRows × kColumns sums in registers.
template <class Number, int kRows, int kColumns>
struct TileProduct {
  static Extent threads_for(std::int64_t rows, std::int64_t columns) {
    return {kSide * ceil_div(rows, kSide * kRows), kSide * ceil_div(columns, kSide * kColumns)};
  }

  static __device__ int row(int i, int lane) { return (blockIdx.x * kRows + i) * kSide + lane; }
  static __device__ int column(int j, int lane) {
    return (blockIdx.y * kColumns + j) * kSide + lane;
  }

  // Σ left(i, k) · right(j, k). They give the factors of this thread's row(i, threadIdx.x) and
  // column(j, threadIdx.x), and are asked for no k past `depth`.
  template <class Left, class Right>
  __device__ __forceinline__ void add(int depth, const Left& left, const Right& right) {
    __shared__ std::array<std::array<Number, kRows * kSide>, kSide> lefts;
    __shared__ std::array<std::array<Number, kColumns * kSide>, kSide> rights;
    for (int first = 0; first < depth; first += kSide) {
      const int k = first + threadIdx.y;
#pragma unroll
      for (int i = 0; i < kRows; ++i)
        lefts[threadIdx.y][i * kSide + threadIdx.x] = k < depth ? left(i, k) : Number{};
#pragma unroll
      for (int j = 0; j < kColumns; ++j)
        rights[threadIdx.y][j * kSide + threadIdx.x] = k < depth ? right(j, k) : Number{};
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

  __device__ __forceinline__ void add_terms(const Number* lefts, const Number* rights) {
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      const Number left = lefts[i * kSide + threadIdx.x];
#pragma unroll
      for (int j = 0; j < kColumns; ++j)
        sums[i][j] = add_product(sums[i][j], left, rights[j * kSide + threadIdx.y]);
    }
  }

  std::array<std::array<Number, kColumns>, kRows> sums{};
};

// A row for each source and a column for each column of the equations, summed over the fits.
using Correlation = TileProduct<WidePhasor, 2, 2>;

// A row or column past the last repeats it.
template <bool kIsBalanced>
static __global__ __launch_bounds__(kSide* kSide) void correlate_in_tiles(Slice slice) {
  const Plan& plan = slice.plan;
  const int end_column = (blockIdx.y + 1) * 2 * kSide;
  const bool above_diagonal = blockIdx.x < blockIdx.y && end_column <= plan.sources();
  if (above_diagonal) return;

  std::array<int, 2> lefts{};
  std::array<int, 2> rights{};
  for (int i = 0; i < 2; ++i) {
    lefts[i] = plan.offset_of_column(min(Correlation::row(i, threadIdx.x), plan.sources() - 1));
    rights[i] = plan.offset_of_column(min(Correlation::column(i, threadIdx.x), plan.columns() - 1));
  }
  const auto sample = [&](int offset, int fit) {
    return slice
        .samples[plan.index_of_fit(fit / plan.fit_points(), fit % plan.fit_points()) + offset];
  };
  const auto conjugate = [&](int i, int fit) {
    WidePhasor value = WidePhasor::conjugate_of(sample(lefts[i], fit));
    if constexpr (kIsBalanced) value = value.times(slice.fit_factors[fit]);
    return value;
  };
  Correlation product;
  product.add(plan.fits(), conjugate,
              [&](int j, int fit) { return WidePhasor::of(sample(rights[j], fit)); });
  product.deliver([&](int source, int column, WidePhasor sum) {
    if (source < plan.sources() && column < plan.columns())
      slice.system[column * plan.sources() + source] = sum;
  });
}

// A row for each point and a column for each target, summed over the sources. blockIdx.z is the
// gap.
using Filling = TileProduct<Phasor, 4, 2>;

static __global__ __launch_bounds__(kSide* kSide) void fill_in_tiles(Slice slice) {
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
