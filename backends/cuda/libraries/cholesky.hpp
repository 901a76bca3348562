// Hermitian systems of equations in complex float64, by cuSOLVER.
#pragma once

#include "backends/cuda/buffer.hpp"

struct cusolverDnContext;

namespace triptych::cuda {

void destroy_solver(cusolverDnContext* handle) noexcept;

class Cholesky {
 public:
  Cholesky(Device& device, int unknowns);

  // `system` has columns of so many unknowns: the matrix's, of which the lower triangle is read,
  // and then the right-hand sides, which become the solutions.
  void solve(double2* system, int right_sides) const;
  // cuSOLVER loads each kernel when it first needs it. This has it do so now, with `system` as
  // room.
  void load_kernels(double2* system, int right_sides);
  // Waits for the device, and throws if the last matrix was not positive definite.
  void require_solved() const;

 private:
  int unknowns_;
  Owner<cusolverDnContext*, destroy_solver> handle_;
  int work_size_;
  Buffer<double2> work_area_;
  Buffer<int> outcomes_;  // of factoring and of substituting
};

}  // namespace triptych::cuda
