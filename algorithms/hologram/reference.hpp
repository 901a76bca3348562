// The definition, in float64.
#pragma once

#include <complex>

#include "algorithms/hologram/drives.hpp"

namespace triptych::hologram {

using Field = std::complex<double>;

// Σ drive · exp(iΔ) over the traps. Its phase is the hologram's.
Field superpose(const Optics& optics, const Traps& traps, std::span<const Field> drives,
                std::int64_t pixel);

// The drives after GSW's iterations.
std::vector<Field> iterate(const Optics& optics, const Traps& traps, std::span<const Phasor> start,
                           const Recipe& recipe);

}  // namespace triptych::hologram
