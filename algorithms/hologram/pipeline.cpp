#include <fmt/core.h>

#include "algorithms/hologram/hologram.hpp"

namespace triptych::hologram {
namespace {

constexpr std::int64_t kMaxSide = 16384;

}  // namespace

Solver::Solver(const Options& options) : options_(options) {
  const Optics& optics = options.optics;
  require_within(optics.slm, {kMaxSide, kMaxSide}, "a modulator");
  if (options.most_traps < 1 || options.most_traps > kMaxTraps) {
    throw unsupported(fmt::format("a hologram has from 1 to {} traps", kMaxTraps));
  }
  if (optics.beam) require_pixels(optics.beam->layout().count(), "the beam");
  if (optics.correction) {
    require_pixels(optics.correction->layout().count(), "the correction");
  }
}

Raster Solver::raster() const {
  return {static_cast<int>(options_.optics.slm.x), static_cast<int>(options_.optics.slm.y)};
}

void Solver::solve(const Traps& traps, std::span<const Phasor> start, const Recipe& recipe,
                   StageClock& clock) {
  if (traps.empty() || std::ssize(traps) > options_.most_traps || start.size() != traps.size()) {
    throw bad_input(fmt::format("this solver takes from 1 to {} traps, with a drive for each",
                                options_.most_traps));
  }
  count_ = static_cast<int>(traps.size());
  const std::vector<Wave> waves = waves_of(options_.optics, traps);
  const bool damped = needs_damping(traps);

  clock.upload([&] { upload(waves, start); });
  clock.compute([&] {
    prepare();
    clock.part(kIterateStage, [&] {
      for (std::int64_t iteration = 1; iteration <= recipe.iterations; ++iteration) {
        clock.throw_if_cancelled();
        iterate({damped, recipe.keeps_phases_in(iteration)});
      }
    });
    back_propagate(Pass::last);
  });
}

void Solver::iterate(Reweighing reweighing) {
  back_propagate(Pass::inner);
  propagate();
  reweigh(reweighing);
}

Drives Solver::drives(StageClock& clock) {
  require_hologram();
  Drives drives(count_);
  clock.download([&] { download_drives(drives); });
  return drives;
}

void Solver::read(ArrayView<float> phases, StageClock& clock) {
  require_hologram();
  require_pixels(std::ssize(phases), "the output");
  clock.download([&] { download_phases(phases); });
}

// Each pass takes a complex multiply-add for every pixel and trap.
Amounts Solver::demands(std::int64_t traps) const {
  const auto pixels = static_cast<double>(options_.optics.slm.count());
  return {{Resource::memory, 2 * kFloatBytes * pixels},
          {Resource::fma, 2 * 8 * pixels * static_cast<double>(traps)}};
}

void Solver::require_pixels(std::int64_t count, const std::string& what) const {
  const Extent& slm = options_.optics.slm;
  if (count == slm.count()) return;
  throw bad_input(
      fmt::format("{} has {} pixels, and the modulator {}x{}", what, count, slm.x, slm.y));
}

void Solver::require_hologram() const {
  if (count_ == 0) throw bad_input("no hologram has been made yet");
}

}  // namespace triptych::hologram
