// From the Cholesky factor to the weights. cuSOLVER takes dozens of small kernels for this, which
// leave the GPU idle. Here a block takes one target through both triangular systems.
#pragma once

#include "algorithms/grappa/kernels.hpp"
#include "backends/cuda/thread_place.cuh"

namespace triptych::grappa {

inline constexpr int kWarp = 32;
inline constexpr int kSubstitutionThreads = 512;

// Writes Lᴴ above the diagonal, so that both systems read whole columns.
static __global__ void mirror_factor(Slice slice) {
  const int sources = slice.plan.sources();
  const auto [row, column, layer] = cuda::thread_place();
  if (row >= column || column >= sources) return;
  const WidePhasor below = slice.system[row * sources + column];
  slice.system[column * sources + row] = {below.re, -below.im};
}

// A triangular system, numbered so that each unknown depends on the earlier ones.
template <bool kIsBackward>
struct Triangle {
  const WidePhasor* factor;
  WidePhasor* right_side;
  int size;

  [[nodiscard]] __device__ int place_of(int index) const {
    return kIsBackward ? size - 1 - index : index;
  }
  // Past the edge, the last row or column repeats.
  [[nodiscard]] __device__ WidePhasor entry(int row, int column) const {
    return factor[place_of(min(column, size - 1)) * size + place_of(min(row, size - 1))];
  }
  [[nodiscard]] __device__ WidePhasor& unknown(int index) const {
    return right_side[place_of(index)];
  }
};

using Tile = std::array<std::array<WidePhasor, kWarp>, kWarp>;  // [column][row]

// One warp solves for the unknowns from `first` on, and leaves them negated in `negated`.
template <class System>
__device__ __forceinline__ void solve_tile(const System& system, int first, const Tile& tile,
                                           WidePhasor* negated) {
  const int lane = threadIdx.x;
  const bool is_inside = first + lane < system.size;
  const double scale = -1 / tile[lane][lane].re;
  WidePhasor rest = is_inside ? system.unknown(first + lane) : WidePhasor{0, 0};
#pragma unroll
  for (int k = 0; k < kWarp - 1; ++k) {
    const WidePhasor known{__shfl_sync(~0U, rest.re * scale, k),
                           __shfl_sync(~0U, rest.im * scale, k)};
    if (lane > k) rest = add_product(rest, tile[k][lane], known);
  }
  negated[lane] = rest.times(scale);
  if (is_inside) system.unknown(first + lane) = rest.times(-scale);
}

template <class System>
__device__ __forceinline__ void substitute(const System& system, Tile& tile, WidePhasor* negated) {
  for (int first = 0; first < system.size; first += kWarp) {
    for (int i = threadIdx.x; i < kWarp * kWarp; i += kSubstitutionThreads)
      tile[i / kWarp][i % kWarp] = system.entry(first + i % kWarp, first + i / kWarp);
    __syncthreads();
    if (threadIdx.x < kWarp) solve_tile(system, first, tile, negated);
    __syncthreads();
    for (int row = first + kWarp + threadIdx.x; row < system.size; row += kSubstitutionThreads) {
      WidePhasor rest = system.unknown(row);
#pragma unroll 16
      for (int k = 0; k < kWarp; ++k)
        rest = add_product(rest, system.entry(row, first + k), negated[k]);
      system.unknown(row) = rest;
    }
  }
  __syncthreads();
}

static __global__ __launch_bounds__(kSubstitutionThreads) void find_weights(Slice slice) {
  __shared__ Tile tile;
  __shared__ std::array<WidePhasor, kWarp> negated;
  const int sources = slice.plan.sources();
  WidePhasor* const own = slice.system + (sources + blockIdx.x) * sources;
  substitute(Triangle<false>{slice.system, own, sources}, tile, negated.data());
  substitute(Triangle<true>{slice.system, own, sources}, tile, negated.data());
  for (int source = threadIdx.x; source < sources; source += kSubstitutionThreads)
    slice.weights[blockIdx.x * sources + source] = own[source].narrowed();
}

}  // namespace triptych::grappa
