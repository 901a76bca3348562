// A trap's drive is its weight and phase, w · exp(iθ). A hologram is the phase of the sum of the
// traps' waves, each times its drive.
#pragma once

#include <span>

#include "algorithms/hologram/light.hpp"
#include "algorithms/hologram/optics.hpp"

namespace triptych::hologram {

using Drives = std::vector<Phasor>;

// How far GSW goes. With no iteration, the hologram is that of the drives that it starts from.
struct Recipe {
  std::int64_t iterations = 0;
  std::int64_t fix_phase_after = 0;  // the last iteration that turns the drives; 0 for all

  [[nodiscard]] bool keeps_phases_in(std::int64_t iteration) const {
    return fix_phase_after > 0 && iteration > fix_phase_after;
  }
};

// Each trap's √power, over the largest.
std::vector<double> amplitudes_of(const Traps& traps);

// Whether two traps ask for so much of the light that the full update would overshoot and diverge.
bool needs_damping(const Traps& traps);

// Those of SR: the traps' amplitudes, at random phases.
Drives random_drives(const Traps& traps, std::uint64_t seed);

// A warm start. Traps go on from those that they are nearest to, and new ones start at random.
Drives carry_over(const Traps& before, std::span<const Phasor> drives, const Traps& traps,
                  std::uint64_t seed);

}  // namespace triptych::hologram
