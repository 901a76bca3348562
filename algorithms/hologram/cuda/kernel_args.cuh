// What all the kernels work on, and the kernels that every design shares.
#pragma once

#include "algorithms/hologram/hologram.hpp"
#include "backends/cuda/buffer.hpp"
#include "backends/cuda/launch.cuh"
#include "backends/cuda/reduce.cuh"

namespace triptych::hologram {

// The fast sine is accurate only near 0.
inline __device__ Phasor phasor_of(float turns) {
  Phasor phasor;
  __sincosf(kTurn * (turns - rintf(turns)), &phasor.im, &phasor.re);
  return phasor;
}

// direction(), without its exact root and division.
inline __device__ Phasor fast_direction(Phasor a) {
  const float power = a.re * a.re + a.im * a.im;
  return power == 0 ? Phasor{1, 0} : rsqrtf(power) * a;
}

struct KernelArgs {
  [[nodiscard]] __device__ float beam_at(int pixel) const {
    return beam != nullptr ? beam[pixel] : 1;
  }

  // The two terms of a trap's Δ, in turns.
  [[nodiscard]] __device__ float across(int trap, int column) const {
    return waves[trap].across(raster.u(column));
  }
  [[nodiscard]] __device__ float down(int trap, int row) const {
    return waves[trap].down(raster.v(row));
  }

  __device__ void store_phase(int pixel, Phasor sum) const {
    const float added = is_last && correction != nullptr ? correction[pixel] : 0;
    phases[pixel] = wrapped_radians(turns_of(sum) + added / kTurn);
  }

  Raster raster;
  int count;
  bool is_last;  // whether this is the last pass
  const Wave* waves;
  Phasor* drives;
  Phasor* fields;
  const float* beam;
  const float* correction;
  float* phases;
};

// Terms that lie in memory as [trap][index].
struct StoredTerms {
  __device__ Phasor operator()(int trap, int index) const {
    return terms[static_cast<std::size_t>(trap) * count + index];
  }

  const Phasor* terms;
  int count;
};

// Each block adds up `share` of the `count` terms of one trap, into sums [trap][block].
template <class Terms>
__global__ void add_terms(Terms terms, int count, int share, Phasor* sums) {
  const int trap = blockIdx.y;
  const int first = blockIdx.x * share;
  Phasor sum{};
  for (int index = first + threadIdx.x; index < min(first + share, count); index += blockDim.x) {
    sum = sum + terms(trap, index);
  }
  sum = cuda::sum_block(sum);
  if (threadIdx.x == 0) sums[static_cast<std::size_t>(trap) * gridDim.x + blockIdx.x] = sum;
}

template <class Terms>
class TermAdder {
 public:
  TermAdder(cuda::Device& device, std::int64_t threads)
      : threads_(threads), kernel_(device, add_terms<Terms>, {threads}, kIterateStage) {}

  // Two terms for each thread. Returns how many sums that leaves for each trap.
  int add_some(const Terms& terms, int count, int traps, Phasor* sums) const {
    const auto share = static_cast<int>(2 * threads_);
    const auto blocks = static_cast<int>(ceil_div(count, share));
    kernel_.launch({blocks * threads_, traps}, terms, count, share, sums);
    return blocks;
  }

  // Adds up all the terms of each trap into its field.
  [[nodiscard]] StoredTerms add_all(const Terms& terms, int count, const KernelArgs& args) const {
    kernel_.launch({threads_, args.count}, terms, count, count, args.fields);
    return {args.fields, 1};
  }

 private:
  std::int64_t threads_;
  cuda::Kernel<decltype(&add_terms<Terms>)> kernel_;
};

// Adds up the shares into the traps' fields, with one warp per trap.
inline __device__ void add_into_fields(const KernelArgs& args, const StoredTerms& shares) {
  const int lane = threadIdx.x % warpSize;
  for (int trap = threadIdx.x / warpSize; trap < args.count; trap += blockDim.x / warpSize) {
    Phasor sum{};
    for (int index = lane; index < shares.count; index += warpSize) sum = sum + shares(trap, index);
    for (int apart = warpSize / 2; apart > 0; apart /= 2) {
      sum =
          sum + Phasor{__shfl_down_sync(~0U, sum.re, apart), __shfl_down_sync(~0U, sum.im, apart)};
    }
    if (lane == 0) args.fields[trap] = sum;
  }
  __syncthreads();
}

// Runs as one block. With few traps it also adds up their fields, which saves a launch.
static __global__ void reweigh_traps(KernelArgs args, StoredTerms shares, Reweighing reweighing) {
  if (shares.terms != args.fields) add_into_fields(args, shares);
  float strongest = 0;
  for (int trap = threadIdx.x; trap < args.count; trap += blockDim.x) {
    args.drives[trap] = reweighing.apply(args.drives[trap], args.fields[trap], args.waves[trap]);
    strongest = fmaxf(strongest, magnitude(args.drives[trap]));
  }
  strongest = cuda::reduce_block(strongest, [](float a, float b) { return fmaxf(a, b); });
  for (int trap = threadIdx.x; trap < args.count; trap += blockDim.x) {
    args.drives[trap] = 1 / strongest * args.drives[trap];
  }
}

}  // namespace triptych::hologram
