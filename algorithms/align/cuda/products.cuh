// The sum over rings as one matrix product for each frequency, on tensor cores. Its rows are the
// real and imaginary parts of many particles' shifts, and its columns those of the references.
#pragma once

#include "algorithms/align/cuda/searchers.cuh"
#include "backends/cuda/complex_product.cuh"

namespace triptych::align {

// Scales a spectrum of norm 1, and its rounding residual, clear of float16 underflow. Products that
// are stored in float16 must not overflow.
constexpr float factor_scale(cuda::Precision precision) {
  return precision == cuda::Precision::half ? 128 : 1024;
}

// One of the two factors: [frequency][image][real or imaginary part][ring].
template <cuda::Precision kPrecision>
struct FactorSpectra {
  cuda::Factors<kPrecision> factors;  // whose depth counts pairs of rings
  bool is_right;
  int images;

  __device__ void store(int image, int pair, int frequency, RingPair both) const {
    const Phasor inner = factor_scale(kPrecision) * both.inner;
    const Phasor outer = factor_scale(kPrecision) * both.outer;
    const int line = 2 * (frequency * images + image);
    __half2* first = (is_right ? factors.right : factors.left) + pair;
    factors.store(first + factors.line(line), inner.re, outer.re, is_right ? 1 : 0);
    factors.store(first + factors.line(line + 1), inner.im, outer.im, is_right ? 1 : 0);
  }
};

template <cuda::Precision kPrecision>
class CudaProducts final : public CudaAligner<FactorSpectra<kPrecision>> {
  using Base = CudaAligner<FactorSpectra<kPrecision>>;
  using Base::references;
  using Base::rings;
  using Base::tile_size;

  static constexpr bool kHalf = kPrecision == cuda::Precision::half;
  using Pair = std::conditional_t<kHalf, __half2, float2>;  // of products

 public:
  CudaProducts(cuda::Device& device, const Options& options, const Settings& knobs)
      : Base(device, options, knobs, fit_tile(options, device, needs(options))),
        columns_(padded(references())),
        line_(line_length(rings())),
        left_(device, 2 * line_ * tile_size() * rings().frequencies(), "the particles' spectra"),
        right_(device, 2 * line_ * columns_ * rings().frequencies(), "the references' spectra"),
        products_(device, product_pitch() * rings().frequencies(), "the products"),
        blas_(device),
        searcher_(make_searcher<Pair>(device, {tile_size(), references(), rings().samples})) {
    left_.zero();  // Nothing else writes the padding.
    right_.zero();
    multiply(tile_size());  // cuBLAS loads a kernel when it first needs it.
  }

  // The products are written once and read once.
  [[nodiscard]] Demands demands(double polar_images) const override {
    const double bytes = polar_images * references() * rings().frequencies() * 2 * sizeof(Pair);
    const Amounts once{{Resource::memory, bytes}};
    return {
        {"compute", {{Resource::memory, 2 * bytes}}}, {kCorrelateStage, once}, {kPeakStage, once}};
  }

 private:
  // Tensor cores want lines that start on 32 bytes.
  static int padded(int pairs) { return 8 * static_cast<int>(ceil_div(pairs, 8)); }

  // In pairs of float16.
  static std::int64_t line_length(Rings rings) {
    return cuda::Factors<kPrecision>::kTerms * padded(rings.pairs());
  }

  // Large tiles, since each reads all the references again. A searcher may need another 50 % on top
  // of the float32 products.
  static MemoryNeeds needs(const Options& options) {
    const Rings rings = rings_of(options);
    const std::int64_t spectrum = 2 * kFloatBytes * line_length(rings) * rings.frequencies();
    const std::int64_t products =
        4 * kFloatBytes * padded(options.references) * rings.frequencies();
    return {spectrum, spectrum + products * 3 / 2, 1536 * kMebibyte, cuda::Blas::kWorkBytes};
  }

  [[nodiscard]] std::int64_t product_pitch() const {
    return std::int64_t{2} * tile_size() * columns_;
  }

  [[nodiscard]] cuda::Factors<kPrecision> factors() const {
    return {{0, 0, padded(rings().pairs())}, left_.data(), right_.data(), nullptr};
  }

  void keep_references(Tile tile) override { this->keep(tile, {factors(), true, columns_}); }
  void keep_particles(int count) override {
    this->keep({0, count}, {factors(), false, tile_size()});
  }

  void multiply(int count) const {
    const auto depth = static_cast<int>(2 * line_);
    const cuda::ProductBatch batch{.count = rings().frequencies(),
                                   .left_pitch = std::int64_t{2} * tile_size() * depth,
                                   .right_pitch = std::int64_t{2} * columns_ * depth,
                                   .product_pitch = 2 * product_pitch(),
                                   .product_type = kHalf ? CUDA_R_16F : CUDA_R_32F};
    blas_.multiply_halves({2 * count, 2 * columns_, depth}, batch, left_.data(), right_.data(),
                          products_.data());
  }

  void find_peaks(Tile tile, StageClock& clock) override {
    const ProductTable<Pair> table{
        .values = products_.data(),
        .frequency_pitch = static_cast<std::size_t>(product_pitch()),
        .part_pitch = columns_,
        .references = references(),
        .samples = rings().samples,
        .scale = 1 / (factor_scale(kPrecision) * factor_scale(kPrecision)),
        .bias = this->bias()};
    clock.part(kCorrelateStage, [&] { multiply(tile.count); });
    clock.part(kPeakStage, [&] {
      searcher_->search(table, tile.count, this->directions_on_device(), this->peaks_of(tile));
    });
  }

  int columns_;  // references, with padding
  std::int64_t line_;
  cuda::Buffer<__half2> left_;
  cuda::Buffer<__half2> right_;
  cuda::Buffer<Pair> products_;
  cuda::Blas blas_;
  std::unique_ptr<Searcher<Pair>> searcher_;
};

}  // namespace triptych::align
