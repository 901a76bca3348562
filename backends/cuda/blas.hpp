// Matrix products by cuBLAS.
#pragma once

#include "backends/cuda/buffer.hpp"

struct cublasContext;

namespace triptych::cuda {

void destroy_blas(cublasContext* handle);

struct ProductShape {
  int rows = 0;
  int columns = 0;
  int depth = 0;
};

class Blas {
 public:
  explicit Blas(Device& device);

  // [rows][columns] in float32, from `left` [rows][depth] and `right` [columns][depth] in float16.
  void multiply_halves(const ProductShape& shape, const void* left, const void* right,
                       float* product) const;

 private:
  Buffer<std::byte> work_area_;
  Owner<cublasContext*, destroy_blas> handle_;
};

}  // namespace triptych::cuda
