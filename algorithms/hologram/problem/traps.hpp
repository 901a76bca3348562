// Traps from a table or a pattern, and checks on them.
#pragma once

#include <string>

#include "algorithms/common/inputs.hpp"
#include "algorithms/hologram/optics.hpp"

namespace triptych::hologram {

std::vector<ColumnSpec> trap_columns();

// One set of traps for each value in the column `frame`, in rising order. Throws `bad_input`.
std::vector<Traps> frames_in(const NumberTable& table);

// A lattice centred on the axis, in the plane z = 0.
Traps lattice(const Extent& sides, double spacing);
// Traps at random positions and depths, which neither merge nor alias.
Traps scattered(const Optics& optics, std::int64_t count, std::uint64_t seed);
// Rotates the traps about the optical axis.
Traps turned(Traps traps, double degrees);

// Throws `bad_input` for a trap so far beyond the modulator's reach that its unit must be wrong.
void require_near(const Optics& optics, const Traps& traps);
// The width of a uniform beam that gives the same spot size, as a fraction of the modulator's.
double lit_share(const Optics& optics);
// Warnings of traps that alias, or that are too close to be told apart.
std::vector<std::string> warnings_about(const Optics& optics, double lit_share, const Traps& traps);

}  // namespace triptych::hologram
