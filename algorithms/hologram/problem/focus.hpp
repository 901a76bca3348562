// The light that a finished hologram makes, worked out on the host from its phases alone. The
// correction is taken to cancel an aberration, and so is left out.
#pragma once

#include <span>

#include "algorithms/hologram/optics.hpp"

namespace triptych::hologram {

// Each trap's |V|² in float64, where 1 is the whole beam in one perfect focus.
std::vector<double> intensities(const Optics& optics, const Traps& traps,
                                std::span<const float> phases);

struct Merit {
  double efficiency = 0;  // Σ I
  double uniformity = 0;  // 1 − (max − min) / (max + min), of I / power
};

Merit merit_of(const Optics& optics, const Traps& traps, std::span<const float> phases);

inline constexpr std::int64_t kFocalPlaneSide = 512;

// The share of the beam's power in each pixel of a square picture of the plane z = 0, as [y][x]. It
// is Optics::field() wide, with the axis in the middle of pixel (side / 2, side / 2).
Array focal_plane(const Optics& optics, std::span<const float> phases);

}  // namespace triptych::hologram
