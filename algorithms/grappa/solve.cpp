#include "algorithms/grappa/solve.hpp"

#include <Eigen/Cholesky>

#include "backends/error.hpp"

namespace triptych::grappa {

void solve_on_host(const Slice& slice, double regularization) {
  const int sources = slice.plan.sources();
  const int targets = slice.plan.targets();
  auto* entries = reinterpret_cast<std::complex<double>*>(slice.system);
  Eigen::Map<Eigen::MatrixXcd> matrix(entries, sources, sources);
  Eigen::Map<Eigen::MatrixXcd> right_sides(entries + matrix.size(), sources, targets);

  matrix.diagonal().array() += regularization * matrix.trace().real() / sources;
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXcd>> factors(matrix);
  if (factors.info() != Eigen::Success)
    throw failure("the normal equations are not positive definite");
  right_sides = factors.solve(right_sides);
  for (int i = 0; i < sources * targets; ++i)
    slice.weights[i] = slice.system[matrix.size() + i].narrowed();
}

}  // namespace triptych::grappa
