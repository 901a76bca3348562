// The microscope's contrast transfer function, as RELION defines it. It inverts the contrast of
// some spatial frequencies, and phase flipping turns those back.
#pragma once

#include <span>

#include "algorithms/common/inputs.hpp"

namespace triptych::align {

// In RELION's units.
struct Ctf {
  double defocus_u = 0;  // in ångströms, positive for underfocus
  double defocus_v = 0;
  double defocus_angle = 0;  // of u, in degrees
  double kilovolts = 300;
  double aberration = 0;  // spherical, in millimetres
  double amplitude_contrast = 0;
  double phase_shift = 0;  // in degrees
};

// Phase-flips the particles from `first` on, by their CTFs in `inputs`.
std::vector<float> phase_flipped(std::span<const float> particles, std::int64_t first,
                                 const Inputs& inputs);
// Phase-flips by a defocus-only CTF whose first zero is at `first_zero` cycles across the image.
void flip_phases(std::span<float> images, const Extent& size, double first_zero);

}  // namespace triptych::align
