#include "algorithms/hologram/cpu/solver.hpp"

namespace triptych::hologram {
namespace {

// As phasor_of(), but with no branch or call, so that a loop over pixels vectorises. It squares the
// phasor of half the angle, whose series are good to float32 by their seventh terms.
TRIPTYCH_INLINE Phasor phasor_by_series(float turns) {
  constexpr float kRounder = 0x1.8p23F;  // Adding this rounds to a whole number.
  const float half = kTurn / 2 * (turns - ((turns + kRounder) - kRounder));
  float cosine = 1;
  float sine = 1;
  TRIPTYCH_UNROLL
  for (int order = 12; order > 0; order -= 2) {
    cosine = 1 - cosine * (half * half) * (1 / static_cast<float>(order * (order - 1)));
    sine = 1 - sine * (half * half) * (1 / static_cast<float>(order * (order + 1)));
  }
  sine *= half;
  return {cosine * cosine - sine * sine, 2 * cosine * sine};
}

// The publication's design: a sine and a cosine for every pixel and trap.
class DirectSolver final : public CpuSolver {
 public:
  DirectSolver(cpu::Device& device, const Options& options, const Settings& knobs)
      : CpuSolver(device, options, knobs) {}

 private:
  void back_propagate(Pass pass) override {
    const Raster pixels = raster();
#pragma omp parallel for num_threads(threads())
    for (int row = 0; row < pixels.rows; ++row) {
      std::vector<float> re(pixels.columns);
      std::vector<float> im(pixels.columns);
      for (int trap = 0; trap < count(); ++trap) {
        const Wave own = wave(trap);
        const Phasor weight = drive(trap);
        const float down = own.down(pixels.v(row));
#pragma omp simd
        for (int column = 0; column < pixels.columns; ++column) {
          const float turns = own.across(pixels.u(column)) + down;
          re[column] += (weight * phasor_by_series(turns)).re;
          im[column] += (weight * phasor_by_series(turns)).im;
        }
      }
      for (int column = 0; column < pixels.columns; ++column) {
        set_phase(row * pixels.columns + column, turns_of(Phasor{re[column], im[column]}), pass);
      }
    }
  }

  void propagate() override {
    const Raster pixels = raster();
#pragma omp parallel for num_threads(threads())
    for (int row = 0; row < pixels.rows; ++row) {
      std::vector<float> turns(pixels.columns);
      std::vector<float> beam(pixels.columns);
      for (int column = 0; column < pixels.columns; ++column) {
        turns[column] = phase(row * pixels.columns + column) / kTurn;
        beam[column] = options().optics.beam_at(row * pixels.columns + column);
      }
      for (int trap = 0; trap < count(); ++trap) {
        share(row, trap) = field_of_row(wave(trap), pixels, row, turns, beam);
      }
    }
  }

  static Phasor field_of_row(Wave own, Raster pixels, int row, std::span<const float> turns,
                             std::span<const float> beam) {
    const float down = own.down(pixels.v(row));
    float re = 0;
    float im = 0;
#pragma omp simd reduction(+ : re, im)
    for (int column = 0; column < pixels.columns; ++column) {
      const float lag = turns[column] - (own.across(pixels.u(column)) + down);
      re += beam[column] * phasor_by_series(lag).re;
      im += beam[column] * phasor_by_series(lag).im;
    }
    return {re, im};
  }
};

}  // namespace

CpuSolver::CpuSolver(cpu::Device& device, const Options& options, const Settings& knobs)
    : Solver(options),
      threads_(static_cast<int>(knobs.integer("threads"))),
      phases_(device, options.optics.slm.count(), "the hologram"),
      shares_(device, options.optics.slm.y * options.most_traps, "the traps' fields") {}

void CpuSolver::upload(std::span<const Wave> waves, std::span<const Phasor> drives) {
  waves_.assign(waves.begin(), waves.end());
  drives_.assign(drives.begin(), drives.end());
}

void CpuSolver::reweigh(Reweighing reweighing) {
  std::vector<Phasor> fields(count());
  const int rows = raster().rows;
  for (int row = 0; row < rows; ++row) {
    for (int trap = 0; trap < count(); ++trap) fields[trap] = fields[trap] + share(row, trap);
  }
  float strongest = 0;
  for (int trap = 0; trap < count(); ++trap) {
    drives_[trap] = reweighing.apply(drives_[trap], fields[trap], waves_[trap]);
    strongest = std::max(strongest, magnitude(drives_[trap]));
  }
  for (Phasor& drive : drives_) drive = 1 / strongest * drive;
}

void CpuSolver::download_drives(std::span<Phasor> drives) {
  std::ranges::copy(drives_, drives.begin());
}

void CpuSolver::download_phases(ArrayView<float> phases) {
  std::ranges::copy(phases_.values(), phases.host().begin());
}

Variants<Solver> Solver::cpu_variants() {
  const VariantInfo plain{
      "plain", "A sine and a cosine for every pixel and trap", {threads_knob()}, kTolerance};
  return {make_variant<DirectSolver>(plain), cpu_tuned()};
}

}  // namespace triptych::hologram
