// Matrix products and searches by cuBLAS.
#pragma once

#include <library_types.h>

#include "backends/cuda/buffer.hpp"

struct cublasContext;

namespace triptych::cuda {

void destroy_blas(cublasContext* handle) noexcept;

struct ProductShape {
  int rows = 0;
  int columns = 0;
  int depth = 0;
};

// A strided batch of products of one shape. Pitches are in elements.
struct ProductBatch {
  int count = 1;
  std::int64_t left_pitch = 0;
  std::int64_t right_pitch = 0;
  std::int64_t product_pitch = 0;
  cudaDataType product_type = CUDA_R_32F;  // Sums are in float32 whatever they are stored as.
};

class Blas {
 public:
  static constexpr std::int64_t kWorkBytes = 32 * kMebibyte;

  explicit Blas(Device& device);

  // [rows][columns] in float32, from `left` [rows][depth] and `right` [columns][depth] in float16.
  void multiply_halves(const ProductShape& shape, const void* left, const void* right,
                       float* product) const;
  void multiply_halves(const ProductShape& shape, const ProductBatch& batch, const void* left,
                       const void* right, void* product) const;

  // Adds AᴴA's first `rows` rows to `product`, or replaces it. Both are column-major, and A is
  // `depth` by `columns`. Of the leading square, only the lower triangle is made.
  enum class Into : std::uint8_t { replace, add };
  void correlate_columns(const ProductShape& shape, const double2* matrix, double2* product,
                         Into into) const;

  // The 0-based index of the first value of the largest magnitude. Waits for the device.
  [[nodiscard]] int index_of_largest(const float* values, int count) const;

 private:
  void use_launch_stream() const;

  Buffer<std::byte> work_area_;
  Owner<cublasContext*, destroy_blas> handle_;
};

}  // namespace triptych::cuda
