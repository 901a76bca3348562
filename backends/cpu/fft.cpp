#include "backends/cpu/fft.hpp"

#include <fftw3.h>
#include <fmt/core.h>

#include <mutex>
#include <vector>

#include "backends/error.hpp"

namespace triptych::cpu {
namespace {

// FFTW's planner serves one thread at a time.
std::mutex& planner() {
  static std::mutex mutex;
  return mutex;
}

fftwf_complex* to_fftw(std::span<Complex> values) {
  return reinterpret_cast<fftwf_complex*>(values.data());
}

// Estimated and not measured, so that every run rounds alike.
fftwf_plan make_plan(const FftBatch& batch, int sign) {
  std::vector<Complex> example(batch.count());
  const fftwf_iodim64 row{.n = batch.length, .is = 1, .os = 1};
  const fftwf_iodim64 rows{.n = batch.rows, .is = batch.length, .os = batch.length};
  const std::scoped_lock lock(planner());
  fftwf_plan plan = fftwf_plan_guru64_dft(1, &row, 1, &rows, to_fftw(example), to_fftw(example),
                                          sign, FFTW_ESTIMATE);
  if (plan == nullptr) throw failure(fmt::format("FFTW has no plan for {} points", batch.length));
  return plan;
}

}  // namespace

void destroy_fft_plan(fftwf_plan_s* plan) {
  const std::scoped_lock lock(planner());
  fftwf_destroy_plan(plan);
}

Fft::Fft(const FftBatch& batch)
    : batch_(batch),
      forward_(make_plan(batch, FFTW_FORWARD)),
      inverse_(make_plan(batch, FFTW_BACKWARD)) {}

void Fft::transform(std::span<Complex> values, FftDirection direction) const {
  const bool aligned = fftwf_alignment_of(reinterpret_cast<float*>(values.data())) == 0;
  if (std::ssize(values) != batch_.count() || !aligned) {
    throw failure("an FFT was given other values than it was planned for");
  }
  const Plan& plan = direction == FftDirection::forward ? forward_ : inverse_;
  fftwf_execute_dft(plan.get(), to_fftw(values), to_fftw(values));
}

}  // namespace triptych::cpu
