#include "algorithms/grappa/gl/solver/tiled_solver.hpp"

#include <algorithm>

namespace triptych::grappa {
namespace {

constexpr int kTileSide = 16;

gl::ComputeProgram compile_step(const gl::Device& device, const std::string& name) {
  return {device, "algorithms/grappa/gl/solver/" + name + ".comp", {kTileSide, kTileSide}};
}

// The steps are brief, so only every few tiles are worth a flush.
void run_step(const gl::ComputeProgram& step, int pivot, const Extent& entries) {
  const bool flushes = pivot % (8 * kTileSide) == 0;
  step.set("pivot", pivot);
  step.dispatch(entries, flushes ? gl::Submit::at_once : gl::Submit::with_later_work);
  gl::barrier();
}

}  // namespace

TiledSolver::TiledSolver(gl::Device& device, const Options& options)
    : terms_per_command_(device.limits().fetches_per_command),
      correlate_(compile_step(device, "correlate")),
      regularize_(compile_step(device, "regularize")),
      eliminate_(compile_step(device, "eliminate")),
      update_(compile_step(device, "update")),
      substitute_(compile_step(device, "substitute")),
      equations_(gl::bindable<WidePhasor>(device, options.max_entries(), "GRAPPA's equations")),
      eliminated_(device, options.max_entries(), "GRAPPA's equations"),
      regularization_(device, 1, "GRAPPA's equations"),
      is_indefinite_(device, 1, "GRAPPA's equations") {
  regularization_.upload({&options.regularization, 1});
  is_indefinite_.zero();
}

void TiledSolver::solve(const Plan& plan, const gl::Buffer<Phasor>& weights) {
  equations_.bind(2);
  eliminated_.bind(4);
  regularization_.bind(5);
  is_indefinite_.bind(6);
  correlate(plan);
  regularize_.dispatch({});
  gl::barrier();
  eliminate(plan);
  weights.bind(3);
  substitute(plan);
}

// llvmpipe ends an invocation's loops after 65,535 iterations.
void TiledSolver::correlate(const Plan& plan) {
  constexpr std::int64_t kMaxFits = 4096;
  const std::int64_t entries = std::int64_t{plan.sources()} * plan.columns();
  const auto at_once =
      static_cast<int>(std::clamp<std::int64_t>(terms_per_command_ / entries, kTileSide, kMaxFits));
  equations_.zero();
  for (int first = 0; first < plan.fits(); first += at_once) {
    correlate_.set("first_fit", first);
    correlate_.set("end_fit", std::min(first + at_once, plan.fits()));
    correlate_.dispatch({ceil_div(plan.columns(), 2), ceil_div(plan.sources(), 2)});
    gl::barrier();
  }
}

void TiledSolver::eliminate(const Plan& plan) const {
  for (int pivot = 0; pivot < plan.sources(); pivot += kTileSide) {
    run_step(eliminate_, pivot, {plan.columns() - pivot});
    if (const int next = pivot + kTileSide; next < plan.sources())
      run_step(update_, pivot, {plan.columns() - next, plan.sources() - next});
  }
}

void TiledSolver::substitute(const Plan& plan) const {
  for (int pivot = (plan.sources() - 1) / kTileSide * kTileSide; pivot >= 0; pivot -= kTileSide)
    run_step(substitute_, pivot, {plan.targets(), pivot + kTileSide});
}

void TiledSolver::require_solved() {
  int failed = 0;
  is_indefinite_.download({&failed, 1});
  if (failed == 0) return;
  is_indefinite_.zero();
  throw failure("the normal equations are not positive definite");
}

}  // namespace triptych::grappa
