#include "algorithms/hologram/cpu/solver.hpp"

namespace triptych::hologram {
namespace {

// The publication's design: a sine and a cosine for every pixel and trap.
class DirectSolver final : public CpuSolver {
 public:
  DirectSolver(cpu::Device& device, const Options& options, const Settings& knobs)
      : CpuSolver(device, options, knobs) {}

 private:
  [[nodiscard]] float delta(int trap, int column, int row) const {
    return wave(trap).across(raster_.u(column)) + wave(trap).down(raster_.v(row));
  }

  void back_propagate(Pass pass) override {
#pragma omp parallel for num_threads(threads())
    for (int row = 0; row < raster_.rows; ++row) {
      for (int column = 0; column < raster_.columns; ++column) {
        Phasor sum{};
        for (int trap = 0; trap < count(); ++trap) {
          sum = add_product(sum, drive(trap), phasor_of(delta(trap, column, row)));
        }
        set_phase(row * raster_.columns + column, turns_of(sum), pass);
      }
    }
  }

  void propagate() override {
#pragma omp parallel for num_threads(threads())
    for (int row = 0; row < raster_.rows; ++row) {
      for (int trap = 0; trap < count(); ++trap) {
        Phasor sum{};
        for (int column = 0; column < raster_.columns; ++column) {
          const int pixel = row * raster_.columns + column;
          const float turns = phase(pixel) / kTurn - delta(trap, column, row);
          sum = sum + options().optics.beam_at(pixel) * phasor_of(turns);
        }
        share(row, trap) = sum;
      }
    }
  }

  Raster raster_ = raster();
};

std::unique_ptr<Solver> make_direct(cpu::Device& device, const Options& options,
                                    const Settings& knobs) {
  return std::make_unique<DirectSolver>(device, options, knobs);
}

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

void CpuSolver::download_phases(std::span<float> phases) {
  std::ranges::copy(phases_.values(), phases.begin());
}

Variants<Solver> Solver::cpu_variants() {
  const std::vector<Knob> knobs{threads_knob()};
  return {make_variant({"plain", "A sine and a cosine for every pixel and trap", knobs, kTolerance},
                       make_direct),
          make_variant(
              {"tuned", "Both passes as SIMD products of each axis's phasors", knobs, kTolerance},
              make_separable)};
}

}  // namespace triptych::hologram
