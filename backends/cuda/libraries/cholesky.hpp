// Hermitian systems of equations in complex float64, by cuSOLVER.
#pragma once

#include "backends/cuda/buffer.hpp"

struct cusolverDnContext;

namespace triptych::cuda {

void destroy_solver(cusolverDnContext* handle) noexcept;

class Cholesky {
 public:
  Cholesky(Device& device, int unknowns);

  // `system` is column-major, with `unknowns` rows. It holds the matrix, of which the lower
  // triangle is read, and then the right-hand sides, which the solutions overwrite.
  void solve(double2* system, int right_sides) const;
  // Only replaces that triangle by the factor L, for which the matrix is L · Lᴴ.
  void factor(double2* system) const;

  // cuSOLVER loads its kernels lazily. This loads them now, using `system` as scratch.
  void load_kernels(double2* system, int right_sides);
  // Waits for the device, and throws if the last matrix was not positive definite.
  void require_solved() const;

 private:
  int unknowns_;
  Owner<cusolverDnContext*, destroy_solver> handle_;
  int work_size_;
  Buffer<double2> work_area_;
  Buffer<int> outcomes_;  // the status of potrf and of potrs
};

}  // namespace triptych::cuda
