// exp(iΔ) is a phasor of the column times one of the row. A thread computes these phasors for a
// patch in its registers, and gets sixteen terms from eight sines or fewer. With few traps, that
// beats any table.
#pragma once

#include "algorithms/hologram/cuda/kernel_args.cuh"

namespace triptych::hologram {

inline constexpr int kPatch = 4;

// NOLINTBEGIN(*-c-arrays): kernels cannot index a std::array.

// A thread takes kPatch rows by kPatch columns. The columns are a block's width apart, so that a
// warp's stores coalesce.
static __global__ void superpose_patches(KernelArgs args, Phasor* wavefront) {
  const int left = blockIdx.x * blockDim.x * kPatch + threadIdx.x;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * kPatch;

  Phasor sums[kPatch][kPatch]{};
  for (int trap = 0; trap < args.count; ++trap) {
    Phasor across[kPatch];
    for (int x = 0; x < kPatch; ++x)
      across[x] = phasor_of(args.across(trap, left + x * blockDim.x));
    for (int y = 0; y < kPatch; ++y) {
      const Phasor down = args.drives[trap] * phasor_of(args.down(trap, top + y));
      for (int x = 0; x < kPatch; ++x) sums[y][x] = add_product(sums[y][x], down, across[x]);
    }
  }

#pragma unroll
  for (int k = 0; k < kPatch * kPatch; ++k) {
    const int row = top + k / kPatch;
    const int column = left + k % kPatch * blockDim.x;
    if (column >= args.raster.columns || row >= args.raster.rows) continue;
    const int pixel = row * args.raster.columns + column;
    const Phasor sum = sums[k / kPatch][k % kPatch];
    if (args.is_last) {
      args.store_phase(pixel, sum);
    } else {
      wavefront[pixel] = args.beam_at(pixel) * fast_direction(sum);
    }
  }
}

// The partial fields of kPatch traps, which go through one reduction together.
struct Shares {
  friend __device__ Shares operator+(Shares a, const Shares& b) {
    for (int k = 0; k < kPatch; ++k) a.of[k] = a.of[k] + b.of[k];
    return a;
  }

  Phasor of[kPatch];
};

// A block propagates a band of kPatch rows to kPatch traps, and stores its shares as [trap][band].
static __global__ void gather_bands(KernelArgs args, const Phasor* __restrict__ wavefront,
                                    Phasor* shares) {
  const Raster& raster = args.raster;
  const int top = blockIdx.x * kPatch;
  const int first_trap = blockIdx.y * kPatch;

  Phasor sums[kPatch][kPatch]{};
#pragma unroll 3
  for (int column = threadIdx.x; column < raster.columns; column += blockDim.x) {
    Phasor pixels[kPatch];
    for (int y = 0; y < kPatch; ++y) {
      pixels[y] = top + y < raster.rows ? wavefront[(top + y) * raster.columns + column] : Phasor{};
    }
    for (int k = 0; k < kPatch; ++k) {
      const Phasor across = phasor_of(-args.across(min(first_trap + k, args.count - 1), column));
      for (int y = 0; y < kPatch; ++y) sums[k][y] = add_product(sums[k][y], pixels[y], across);
    }
  }

  Shares own{};
#pragma unroll
  for (int k = 0; k < kPatch; ++k) {
    const int trap = min(first_trap + k, args.count - 1);
    for (int y = 0; y < kPatch; ++y) {
      own.of[k] = add_product(own.of[k], sums[k][y], phasor_of(-args.down(trap, top + y)));
    }
  }
  const Shares all = cuda::sum_block(own);
  for (int k = 0; k < kPatch; ++k) {
    const int trap = first_trap + k;
    if (threadIdx.x == 0 && trap < args.count) shares[trap * gridDim.x + blockIdx.x] = all.of[k];
  }
}

// NOLINTEND(*-c-arrays)

class Patches {
 public:
  static constexpr bool kInGraphs = true;
  static constexpr bool kPrepares = false;
  static constexpr bool kOnTensorCores = false;

  Patches(cuda::Device& device, const Options& options, const Extent& block)
      : block_(block),
        bands_(static_cast<int>(ceil_div(options.optics.slm.y, kPatch))),
        superpose_(device, superpose_patches, block),
        gather_(device, gather_bands, {block.count()}, kIterateStage),
        wavefront_(device, options.optics.slm.count(), "the wavefront"),
        shares_(device, options.most_traps * bands_, "the partial sums") {}

  void back_propagate(const KernelArgs& args) const {
    superpose_.launch({ceil_div(args.raster.columns, kPatch), bands_}, args, wavefront_.data());
  }

  [[nodiscard]] StoredTerms propagate(const KernelArgs& args) const {
    gather_.launch({bands_ * block_.count(), ceil_div(args.count, kPatch)}, args, wavefront_.data(),
                   shares_.data());
    return {shares_.data(), bands_};
  }

 private:
  Extent block_;
  int bands_;
  cuda::Kernel<decltype(&superpose_patches)> superpose_;
  cuda::Kernel<decltype(&gather_bands)> gather_;
  cuda::Buffer<Phasor> wavefront_;
  cuda::Buffer<Phasor> shares_;
};

}  // namespace triptych::hologram
