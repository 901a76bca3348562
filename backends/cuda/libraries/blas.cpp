#include "backends/cuda/libraries/blas.hpp"

#include <cublas_v2.h>
#include <fmt/core.h>

#include "backends/cuda/libraries/library.hpp"
#include "backends/cuda/stream.hpp"
#include "backends/error.hpp"

namespace triptych::cuda {
namespace {

template <class Function>
Function* load(const char* name) {
  static const Library library("cuBLAS", CUBLAS_VER_MAJOR);
  return library.load<Function>(name);
}

// The header overloads these names, so their types are spelt out.
using GemmEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                              const void*, const void*, cudaDataType, int, const void*,
                              cudaDataType, int, const void*, void*, cudaDataType, int,
                              cublasComputeType_t, cublasGemmAlgo_t);

using GemmBatchEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int,
                                   int, const void*, const void*, cudaDataType, int, long long,
                                   const void*, cudaDataType, int, long long, const void*, void*,
                                   cudaDataType, int, long long, int, cublasComputeType_t,
                                   cublasGemmAlgo_t);

struct BlasFunctions {
  decltype(&cublasCreate_v2) create = load<decltype(cublasCreate_v2)>("cublasCreate_v2");
  decltype(&cublasDestroy_v2) destroy = load<decltype(cublasDestroy_v2)>("cublasDestroy_v2");
  decltype(&cublasSetWorkspace_v2) set_workspace =
      load<decltype(cublasSetWorkspace_v2)>("cublasSetWorkspace_v2");
  decltype(&cublasGetStatusString) explain =
      load<decltype(cublasGetStatusString)>("cublasGetStatusString");
  decltype(&cublasSetStream_v2) set_stream =
      load<decltype(cublasSetStream_v2)>("cublasSetStream_v2");
  GemmEx* gemm = load<GemmEx>("cublasGemmEx");
};

const BlasFunctions& cublas() {
  static const BlasFunctions functions;
  return functions;
}

// `action` completes "cuBLAS could not ...".
void check_blas(cublasStatus_t status, std::string_view action) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  check(cudaDeviceSynchronize(), action);  // The fault may be an earlier kernel's.
  const std::string message =
      fmt::format("cuBLAS could not {}: {}", action, cublas().explain(status));
  const bool beyond = status == CUBLAS_STATUS_ALLOC_FAILED || status == CUBLAS_STATUS_ARCH_MISMATCH;
  throw beyond ? unsupported(message) : failure(message);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): where there is a handle, the library has been loaded.
void destroy_blas(cublasContext* handle) noexcept {
  cublas().destroy(handle);
}

Blas::Blas(Device& device) : work_area_(device, kWorkBytes, "cuBLAS's work area") {
  check_blas(cublas().create(handle_.receive()), "start");
}

// Setting the stream makes cuBLAS forget its work area.
void Blas::use_launch_stream() const {
  check_blas(cublas().set_stream(handle_.get(), launch_stream()), "take a stream");
  check_blas(cublas().set_workspace(handle_.get(), work_area_.data(), kWorkBytes),
             "take its work area");
}

// cuBLAS is column-major, so it is asked for the transposed product.
void Blas::multiply_halves(const ProductShape& shape, const void* left, const void* right,
                           float* product) const {
  use_launch_stream();
  const float one = 1;
  const float zero = 0;
  check_blas(
      cublas().gemm(handle_.get(), CUBLAS_OP_T, CUBLAS_OP_N, shape.columns, shape.rows, shape.depth,
                    &one, right, CUDA_R_16F, shape.depth, left, CUDA_R_16F, shape.depth, &zero,
                    product, CUDA_R_32F, shape.columns, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
      "multiply matrices");
}

void Blas::multiply_halves(const ProductShape& shape, const ProductBatch& batch, const void* left,
                           const void* right, void* product) const {
  static auto* const gemm = load<GemmBatchEx>("cublasGemmStridedBatchedEx");
  use_launch_stream();
  const float one = 1;
  const float zero = 0;
  check_blas(gemm(handle_.get(), CUBLAS_OP_T, CUBLAS_OP_N, shape.columns, shape.rows, shape.depth,
                  &one, right, CUDA_R_16F, shape.depth, batch.right_pitch, left, CUDA_R_16F,
                  shape.depth, batch.left_pitch, &zero, product, batch.product_type, shape.columns,
                  batch.product_pitch, batch.count, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
             "multiply matrices");
}

void Blas::correlate_columns(const ProductShape& shape, const double2* matrix, double2* product,
                             Into into) const {
  static auto* const herk = load<decltype(cublasZherk_v2)>("cublasZherk_v2");
  static auto* const gemm = load<decltype(cublasZgemm_v2)>("cublasZgemm_v2");
  use_launch_stream();
  const auto [rows, columns, depth] = shape;
  const double2 one{1, 0};
  const double2 kept{into == Into::add ? 1.0 : 0.0, 0};
  check_blas(herk(handle_.get(), CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_C, rows, depth, &one.x, matrix,
                  depth, &kept.x, product, rows),
             "multiply matrices");
  check_blas(gemm(handle_.get(), CUBLAS_OP_C, CUBLAS_OP_N, rows, columns - rows, depth, &one,
                  matrix, depth, matrix + std::int64_t{rows} * depth, depth, &kept,
                  product + std::int64_t{rows} * rows, rows),
             "multiply matrices");
}

int Blas::index_of_largest(const float* values, int count) const {
  static auto* const amax = load<decltype(cublasIsamax_v2)>("cublasIsamax_v2");
  use_launch_stream();
  int from_one = 0;
  check_blas(amax(handle_.get(), count, values, 1, &from_one), "search for a peak");
  return from_one - 1;
}

}  // namespace triptych::cuda
