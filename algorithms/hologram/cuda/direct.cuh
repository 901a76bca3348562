// The publication's kernels: a sine and a cosine for every pixel and trap, and a tree of partial
// sums. The template arguments keep or break its rules.
#pragma once

#include "algorithms/hologram/cuda/kernel_args.cuh"

namespace triptych::hologram {

// Which pixels a block takes. The publication's rule C asks for a line.
enum class Tiling : std::uint8_t { lines, squares };
// Where a thread reads the traps. The publication's rule B asks for shared memory.
enum class TrapSource : std::uint8_t { shared, global };

struct ComputedDeltas {
  ComputedDeltas(cuda::Device& /*device*/, const Options& /*options*/) {}

  struct Reader {
    __device__ float operator()(const Raster& raster, Wave wave, int /*trap*/, int pixel) const {
      return wave.across(raster.u(pixel % raster.columns)) +
             wave.down(raster.v(pixel / raster.columns));
    }
  };

  void prepare(const KernelArgs& /*args*/) const {}
  [[nodiscard]] static Reader reader() { return {}; }
};

static __global__ void store_deltas(KernelArgs args, float* deltas) {
  const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
  const int trap = blockIdx.y;
  if (pixel >= args.raster.count()) return;
  deltas[static_cast<std::size_t>(trap) * args.raster.count() + pixel] =
      ComputedDeltas::Reader{}(args.raster, args.waves[trap], trap, pixel);
}

class CachedDeltas {
 public:
  CachedDeltas(cuda::Device& device, const Options& options)
      : store_(device, store_deltas, {256}, "caching"),
        deltas_(device, options.optics.slm.count() * options.most_traps,
                "every pixel's Δ for every trap") {}

  struct Reader {
    __device__ float operator()(const Raster& raster, Wave /*wave*/, int trap, int pixel) const {
      return deltas[static_cast<std::size_t>(trap) * raster.count() + pixel];
    }

    const float* deltas;
  };

  void prepare(const KernelArgs& args) const {
    store_.launch({args.raster.count(), args.count}, args, deltas_.data());
  }
  [[nodiscard]] Reader reader() const { return {deltas_.data()}; }

 private:
  cuda::Kernel<decltype(&store_deltas)> store_;
  cuda::Buffer<float> deltas_;
};

// The block loads a batch of traps together. Every thread must call this function.
template <class Deltas>
__device__ Phasor superpose_from_shared(const KernelArgs& args, const Deltas& delta, int pixel) {
  constexpr int kBatch = 256;
  __shared__ Wave waves[kBatch];     // NOLINT(*-c-arrays)
  __shared__ Phasor drives[kBatch];  // NOLINT(*-c-arrays)
  Phasor sum{};
  for (int first = 0; first < args.count; first += kBatch) {
    const int count = min(kBatch, args.count - first);
    __syncthreads();
    for (int k = cuda::thread_rank(); k < count; k += cuda::block_threads()) {
      waves[k] = args.waves[first + k];
      drives[k] = args.drives[first + k];
    }
    __syncthreads();
    for (int k = 0; k < count; ++k) {
      sum = add_product(sum, drives[k], phasor_of(delta(args.raster, waves[k], first + k, pixel)));
    }
  }
  return sum;
}

template <Tiling kTiling, TrapSource kSource, class Deltas>
__global__ void superpose_pixels(KernelArgs args, Deltas delta) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const Raster& raster = args.raster;
  const bool inside =
      kTiling == Tiling::lines ? x < raster.count() : x < raster.columns && y < raster.rows;
  const int pixel = inside ? y * raster.columns + x : 0;

  Phasor sum{};
  if constexpr (kSource == TrapSource::shared) {
    sum = superpose_from_shared(args, delta, pixel);
  } else {
    for (int trap = 0; trap < args.count; ++trap) {
      const float turns = delta(raster, args.waves[trap], trap, pixel);
      sum = add_product(sum, args.drives[trap], phasor_of(turns));
    }
  }
  if (inside) args.store_phase(pixel, sum);
}

// What each pixel adds to a trap's field.
template <class Deltas>
struct PixelTerms {
  __device__ Phasor operator()(int trap, int pixel) const {
    const float turns =
        args.phases[pixel] * (1 / kTurn) - delta(args.raster, args.waves[trap], trap, pixel);
    return args.beam_at(pixel) * phasor_of(turns);
  }

  KernelArgs args;
  Deltas delta;
};

template <Tiling kTiling, TrapSource kSource, class Deltas = ComputedDeltas>
class Direct {
 public:
  static constexpr bool kInGraphs = false;
  static constexpr bool kPrepares = true;
  static constexpr bool kOnTensorCores = false;

  Direct(cuda::Device& device, const Options& options, const Extent& block)
      : superpose_(device, superpose_pixels<kTiling, kSource, Reader>,
                   kTiling == Tiling::lines ? Extent{block.count()} : block),
        add_pixels_(device, block.count()),
        add_sums_(device, block.count()),
        deltas_(device, options),
        sums_(device, scratch(options, 2 * block.count()), "the partial sums"),
        spare_(device, scratch(options, 4 * block.count() * block.count()), "the partial sums") {}

  void prepare(const KernelArgs& args) const { deltas_.prepare(args); }

  void back_propagate(const KernelArgs& args) const {
    const Raster& raster = args.raster;
    superpose_.launch(
        kTiling == Tiling::lines ? Extent{raster.count()} : Extent{raster.columns, raster.rows},
        args, deltas_.reader());
  }

  // Each round leaves fewer sums, until one block can finish.
  [[nodiscard]] StoredTerms propagate(const KernelArgs& args) const {
    Phasor* sums = sums_.data();
    Phasor* spare = spare_.data();
    int left =
        add_pixels_.add_some({args, deltas_.reader()}, args.raster.count(), args.count, sums);
    for (; left > cuda::kMaxThreads / 2; std::swap(sums, spare)) {
      left = add_sums_.add_some({sums, left}, left, args.count, spare);
    }
    return add_sums_.add_all({sums, left}, left, args);
  }

 private:
  using Reader = typename Deltas::Reader;

  static std::int64_t scratch(const Options& options, std::int64_t pixels_per_sum) {
    return options.most_traps * ceil_div(options.optics.slm.count(), pixels_per_sum);
  }

  cuda::Kernel<decltype(&superpose_pixels<kTiling, kSource, Reader>)> superpose_;
  TermAdder<PixelTerms<Reader>> add_pixels_;
  TermAdder<StoredTerms> add_sums_;
  Deltas deltas_;
  cuda::Buffer<Phasor> sums_;
  cuda::Buffer<Phasor> spare_;
};

}  // namespace triptych::hologram
