// The places at which a kernel can stand, by the strength of the samples there.
#pragma once

#include <vector>

#include "algorithms/grappa/kspace.hpp"
#include "algorithms/grappa/patterns.hpp"

namespace triptych::grappa {

// Where the kernel stands, and the mean power of the acquired samples next to its targets.
struct Site {
  Place place;
  double power;
};

// Both list the sites that have any signal, from the weakest to the strongest.
std::vector<Site> sorted_sites(const Kspace& kspace, const Stencil& stencil,
                               const std::vector<int>& lines, Range points);
// Where the whole kernel lies in the block.
std::vector<Site> fit_sites(const Kspace& calibration, const Block& block, const Stencil& stencil);

}  // namespace triptych::grappa
