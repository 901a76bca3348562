#include "backends/cuda/libraries/cholesky.hpp"

#include <array>

#include <cusolverDn.h>
#include <fmt/core.h>

#include "backends/cuda/libraries/library.hpp"
#include "backends/error.hpp"

namespace triptych::cuda {
namespace {

struct SolverFunctions {
  Library library{"cuSOLVER", CUSOLVER_VER_MAJOR};
  decltype(&cusolverDnCreate) create = library.load<decltype(cusolverDnCreate)>("cusolverDnCreate");
  decltype(&cusolverDnDestroy) destroy =
      library.load<decltype(cusolverDnDestroy)>("cusolverDnDestroy");
  decltype(&cusolverDnSetStream) set_stream =
      library.load<decltype(cusolverDnSetStream)>("cusolverDnSetStream");
  decltype(&cusolverDnZpotrf_bufferSize) size_work =
      library.load<decltype(cusolverDnZpotrf_bufferSize)>("cusolverDnZpotrf_bufferSize");
  decltype(&cusolverDnZpotrf) factor = library.load<decltype(cusolverDnZpotrf)>("cusolverDnZpotrf");
  decltype(&cusolverDnZpotrs) substitute =
      library.load<decltype(cusolverDnZpotrs)>("cusolverDnZpotrs");
};

const SolverFunctions& cusolver() {
  static const SolverFunctions functions;
  return functions;
}

// `action` completes "cuSOLVER could not ...".
void check_solver(cusolverStatus_t status, std::string_view action) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  check(cudaDeviceSynchronize(), action);  // The fault may be an earlier kernel's.
  const std::string message =
      fmt::format("cuSOLVER could not {}: error {}", action, static_cast<int>(status));
  throw status == CUSOLVER_STATUS_ALLOC_FAILED ? unsupported(message) : failure(message);
}

cusolverDnHandle_t start() {
  cusolverDnHandle_t handle = nullptr;
  check_solver(cusolver().create(&handle), "start");
  return handle;
}

int work_size_for(cusolverDnHandle_t handle, int unknowns) {
  int size = 0;
  check_solver(
      cusolver().size_work(handle, CUBLAS_FILL_MODE_LOWER, unknowns, nullptr, unknowns, &size),
      "size its work area");
  return size;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): where there is a handle, the library has been loaded.
void destroy_solver(cusolverDnContext* handle) noexcept {
  cusolver().destroy(handle);
}

Cholesky::Cholesky(Device& device, int unknowns)
    : unknowns_(unknowns),
      handle_(start()),
      work_size_(work_size_for(handle_.get(), unknowns)),
      work_area_(device, work_size_ + 1, "cuSOLVER's work area"),
      outcomes_(device, 2, "cuSOLVER's outcomes") {
  outcomes_.zero();
}

void Cholesky::factor(double2* system) const {
  check_solver(cusolver().set_stream(handle_.get(), launch_stream()), "take a stream");
  check_solver(cusolver().factor(handle_.get(), CUBLAS_FILL_MODE_LOWER, unknowns_, system,
                                 unknowns_, work_area_.data(), work_size_, outcomes_.data()),
               "factor a matrix");
}

void Cholesky::solve(double2* system, int right_sides) const {
  const int n = unknowns_;
  factor(system);
  check_solver(cusolver().substitute(handle_.get(), CUBLAS_FILL_MODE_LOWER, n, right_sides, system,
                                     n, system + n * n, n, outcomes_.data() + 1),
               "solve equations");
}

void Cholesky::load_kernels(double2* system, int right_sides) {
  const std::size_t entries = static_cast<std::size_t>(unknowns_) * (unknowns_ + right_sides);
  zero(ArrayView<double2>(system, entries, Memory::cuda));
  solve(system, right_sides);
  outcomes_.zero();
}

void Cholesky::require_solved() const {
  std::array<int, 2> outcomes{};
  outcomes_.download(outcomes);
  if (outcomes[0] != 0 || outcomes[1] != 0)
    throw failure("cuSOLVER found a matrix not positive definite");
}

}  // namespace triptych::cuda
