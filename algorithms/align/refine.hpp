// From the peaks of a particle's shifts to its match.
#pragma once

#include <span>

#include "algorithms/align/correlation.hpp"
#include "algorithms/align/search.hpp"

namespace triptych::align {

// Takes the best peak, and refines its angle and shift by parabolas. A blank particle is not moved.
Match refine(const Search& search, std::span<const Peak> peaks);

}  // namespace triptych::align
