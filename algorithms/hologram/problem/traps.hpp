// Traps from a table or a pattern, and what may be amiss with them.
#pragma once

#include <string>

#include "algorithms/common/inputs.hpp"
#include "algorithms/hologram/optics.hpp"

namespace triptych::hologram {

std::vector<ColumnSpec> trap_columns();

// One set of traps for each value in the column `frame`, in rising order. Throws `bad_input`.
std::vector<Traps> frames_in(const NumberTable& table);

// About the axis, in the plane z = 0.
Traps lattice(const Extent& sides, double spacing);
// At random places and depths that keep apart and do not alias.
Traps scattered(const Optics& optics, std::int64_t count, std::uint64_t seed);
// About the axis.
Traps turned(Traps traps, double degrees);

// Throws `bad_input` for a trap so far beyond the modulator's reach that its unit must be wrong.
void require_near(const Optics& optics, const Traps& traps);
// Warnings of traps that alias, or that are too close to be told apart.
std::vector<std::string> warnings_about(const Optics& optics, const Traps& traps);

}  // namespace triptych::hologram
