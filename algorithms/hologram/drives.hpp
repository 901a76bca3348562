// A trap's drive is its weight and phase, w · exp(iθ). A hologram is the phase of the sum of the
// traps' waves, each times its drive.
#pragma once

#include <span>

#include "algorithms/hologram/light.hpp"
#include "algorithms/hologram/optics.hpp"

namespace triptych::hologram {

using Drives = std::vector<Phasor>;

// GSW's iteration counts. With no iteration, the hologram is made from the starting drives.
struct Recipe {
  std::int64_t iterations = 0;
  std::int64_t fix_phase_after = 0;  // the last iteration that updates phases; 0 for all

  [[nodiscard]] bool keeps_phases_in(std::int64_t iteration) const {
    return fix_phase_after > 0 && iteration > fix_phase_after;
  }
};

// Each trap's √power, scaled so that the largest is 1.
std::vector<double> amplitudes_of(const Traps& traps);

// The wave that lights each trap.
std::vector<Wave> waves_of(const Optics& optics, const Traps& traps);

// Whether two traps ask for so much of the light that the full update would overshoot and diverge.
bool needs_damping(const Traps& traps);

// SR's drives: the traps' amplitudes, at random phases.
Drives random_drives(const Traps& traps, std::uint64_t seed);

// A warm start. Each trap continues from the nearest trap in `before`; new traps start at random.
Drives carry_over(const Traps& before, std::span<const Phasor> drives, const Traps& traps,
                  std::uint64_t seed);

}  // namespace triptych::hologram
