// Sets up GRAPPA's equations and solves them under OpenGL, without the host.
#pragma once

#include "algorithms/grappa/kernels.hpp"
#include "algorithms/grappa/options.hpp"
#include "backends/gl/buffer.hpp"
#include "backends/gl/program.hpp"

namespace triptych::grappa {

class TiledSolver {
 public:
  TiledSolver(gl::Device& device, const Options& options);

  // The samples, the plan and the fits' factors are bound already.
  void solve(const Plan& plan, const gl::Buffer<Phasor>& weights);
  // Waits for the device, and throws if any matrix since the last call was not positive definite.
  void require_solved();

 private:
  void correlate(const Plan& plan);
  void eliminate(const Plan& plan) const;
  void substitute(const Plan& plan) const;

  std::int64_t terms_per_command_;
  gl::ComputeProgram correlate_;
  gl::ComputeProgram regularize_;
  gl::ComputeProgram eliminate_;
  gl::ComputeProgram update_;
  gl::ComputeProgram substitute_;
  gl::Buffer<WidePhasor> equations_;
  gl::Buffer<WidePhasor> eliminated_;
  gl::Buffer<double> regularization_;
  gl::Buffer<int> is_indefinite_;
};

}  // namespace triptych::grappa
