// exp(iΔ) is a phasor of the column times one of the row. Back-propagation is then the matrix
// product [row][trap] · [trap][column], and propagation is [row][column] · [column][trap]. Tensor
// cores do both, and these kernels make their factors.
#pragma once

#include "algorithms/hologram/cuda/kernel_args.cuh"
#include "backends/cuda/complex_product.cuh"

namespace triptych::hologram {

// Each of these functors gives element k of one row or column of a factor.

struct ToColumns {
  static constexpr bool kIsLeft = false;
  __device__ Phasor operator()(const KernelArgs& args, int column, int trap) const {
    return phasor_of(args.across(trap, column));
  }
};

struct FromColumns {
  static constexpr bool kIsLeft = false;
  __device__ Phasor operator()(const KernelArgs& args, int trap, int column) const {
    return phasor_of(-args.across(trap, column));
  }
};

struct DrivenRows {
  static constexpr bool kIsLeft = true;
  __device__ Phasor operator()(const KernelArgs& args, int row, int trap) const {
    return args.drives[trap] * phasor_of(args.down(trap, row));
  }
};

template <class Factors>
__device__ Phasor product_at(const Factors& factors, int row, int column) {
  const float2 sum = factors.product_at(row, column);
  return {sum.x, sum.y};
}

template <class Factors>
struct Wavefront {
  static constexpr bool kIsLeft = true;
  __device__ Phasor operator()(const KernelArgs& args, int row, int column) const {
    return args.beam_at(row * args.raster.columns + column) *
           fast_direction(product_at(back, row, column));
  }

  Factors back;
};

template <class Factors, class Element>
__global__ void fill_factor(KernelArgs args, Factors factors, Element element, int lines,
                            int depth) {
  const int k = blockIdx.x * blockDim.x + threadIdx.x;
  const int line = blockIdx.y * blockDim.y + threadIdx.y;
  if (k >= factors.shape.depth || line >= lines) return;
  const Phasor value = k < depth ? element(args, line, k) : Phasor{};
  if constexpr (Element::kIsLeft) {
    factors.store_left(line, k, value.re, value.im);
  } else {
    factors.store_right(line, k, value.re, value.im);
  }
}

template <class Factors>
__global__ void store_phases(KernelArgs args, Factors back) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= args.raster.columns || row >= args.raster.rows) return;
  args.store_phase(row * args.raster.columns + column, product_at(back, row, column));
}

// What each row adds to a trap's field.
template <class Factors>
struct RowTerms {
  __device__ Phasor operator()(int trap, int row) const {
    return product_at(forward, row, trap) * phasor_of(-args.down(trap, row));
  }

  KernelArgs args;
  Factors forward;
};

template <cuda::Precision kPrecision>
class Products {
 public:
  static constexpr bool kInGraphs = true;
  static constexpr bool kPrepares = true;
  static constexpr bool kOnTensorCores = true;

  Products(cuda::Device& device, const Options& options, const Extent& block)
      : columns_(static_cast<int>(options.optics.slm.x)),
        rows_(static_cast<int>(options.optics.slm.y)),
        wavefront_(device, block),
        to_columns_(device, block),
        from_columns_(device, block),
        driven_rows_(device, block),
        store_phases_(device, store_phases<Factors>, block),
        add_rows_(device, 256),
        blas_(device),
        back_(device, blas_, {rows_, columns_, static_cast<int>(options.most_traps)}),
        forward_(device, blas_, {rows_, static_cast<int>(options.most_traps), columns_}) {}

  void prepare(const KernelArgs& args) const {
    to_columns_.fill(args, back(args), {}, columns_, args.count);
    from_columns_.fill(args, forward(args), {}, args.count, columns_);
  }

  void back_propagate(const KernelArgs& args) const {
    driven_rows_.fill(args, back(args), {}, rows_, args.count);
    back_.multiply(back(args));
    if (args.is_last) {
      store_phases_.launch({columns_, rows_}, args, back(args));
    } else {
      wavefront_.fill(args, forward(args), {back(args)}, rows_, columns_);
    }
  }

  [[nodiscard]] StoredTerms propagate(const KernelArgs& args) const {
    forward_.multiply(forward(args));
    return add_rows_.add_all({args, forward(args)}, rows_, args);
  }

 private:
  using Factors = cuda::Factors<kPrecision>;

  template <class Element>
  class Filler {
   public:
    Filler(cuda::Device& device, const Extent& block)
        : kernel_(device, fill_factor<Factors, Element>, block) {}

    void fill(const KernelArgs& args, const Factors& factors, Element element, int lines,
              int depth) const {
      kernel_.launch({factors.shape.depth, lines}, args, factors, element, lines, depth);
    }

   private:
    cuda::Kernel<decltype(&fill_factor<Factors, Element>)> kernel_;
  };

  [[nodiscard]] Factors back(const KernelArgs& args) const {
    return back_.factors({rows_, columns_, args.count});
  }
  [[nodiscard]] Factors forward(const KernelArgs& args) const {
    return forward_.factors({rows_, args.count, columns_});
  }

  int columns_;
  int rows_;
  Filler<Wavefront<Factors>> wavefront_;
  Filler<ToColumns> to_columns_;
  Filler<FromColumns> from_columns_;
  Filler<DrivenRows> driven_rows_;
  cuda::Kernel<decltype(&store_phases<Factors>)> store_phases_;
  TermAdder<RowTerms<Factors>> add_rows_;
  cuda::Blas blas_;
  cuda::ComplexProduct<kPrecision> back_;
  cuda::ComplexProduct<kPrecision> forward_;
};

}  // namespace triptych::hologram
