// A product of complex matrices on tensor cores, as one real product of float16.
//
// With Precision::split, each value is a float16 plus a second float16 for its rounding error. The
// three significant partial products are concatenated along the depth. Their sum is accurate to
// 2⁻²² for values up to about 1.
#pragma once

#include <cuda_fp16.h>

#include "backends/cuda/libraries/blas.hpp"

namespace triptych::cuda {

enum class Precision : std::uint8_t { half, split };

// The factors and the product, as kernels see them. Kernels must zero the padding, from the
// requested depth up to shape.depth.
template <Precision kPrecision>
struct Factors {
  static constexpr int kTerms = kPrecision == Precision::split ? 3 : 1;

  __device__ void store_left(int row, int k, float re, float im) const {
    store(left + line(row) + k, re, im, 0);
  }

  // One line of reals makes the product's real part, and the next its imaginary part.
  __device__ void store_right(int column, int k, float re, float im) const {
    store(right + line(2 * column) + k, re, -im, 1);
    store(right + line(2 * column + 1) + k, im, re, 1);
  }

  [[nodiscard]] __device__ float2 product_at(int row, int column) const {
    return product[static_cast<std::size_t>(row) * shape.columns + column];
  }

  [[nodiscard]] __device__ std::size_t line(int index) const {
    return static_cast<std::size_t>(index) * kTerms * shape.depth;
  }

  __device__ void store(__half2* first, float x, float y, int term_of_rest) const {
    const __half2 rounded = __floats2half2_rn(x, y);
    const __half2 rest = __floats2half2_rn(x - __low2float(rounded), y - __high2float(rounded));
    for (int term = 0; term < kTerms; ++term) {
      first[term * shape.depth] = kTerms > 1 && term == term_of_rest ? rest : rounded;
    }
  }

  ProductShape shape;
  __half2* left;
  __half2* right;
  float2* product;
};

template <Precision kPrecision>
class ComplexProduct {
 public:
  // `blas` must outlive this object.
  ComplexProduct(Device& device, const Blas& blas, const ProductShape& largest)
      : blas_(blas),
        left_(device, kTerms * largest.rows * padded(largest.depth), "a factor"),
        right_(device, kTerms * 2 * padded(largest.columns) * padded(largest.depth), "a factor"),
        product_(device, largest.rows * padded(largest.columns), "a product") {
    multiply(factors(largest));  // cuBLAS loads a kernel when it first needs it.
  }

  // Tensor cores need lines that are aligned to 32 bytes.
  [[nodiscard]] Factors<kPrecision> factors(const ProductShape& shape) const {
    return {{shape.rows, static_cast<int>(padded(shape.columns)),
             static_cast<int>(padded(shape.depth))},
            left_.data(),
            right_.data(),
            product_.data()};
  }

  void multiply(const Factors<kPrecision>& factors) const {
    const ProductShape& shape = factors.shape;
    blas_.multiply_halves(
        {shape.rows, 2 * shape.columns, static_cast<int>(2 * kTerms * shape.depth)}, factors.left,
        factors.right, product_.template as<float>());
  }

 private:
  static constexpr std::int64_t kTerms = Factors<kPrecision>::kTerms;

  static std::int64_t padded(std::int64_t count) { return 8 * ceil_div(count, 8); }

  const Blas& blas_;
  Buffer<__half2> left_;
  Buffer<__half2> right_;
  Buffer<float2> product_;
};

}  // namespace triptych::cuda
