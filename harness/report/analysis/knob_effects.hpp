// How much each knob matters, from the candidates of a tuning.
#pragma once

#include "harness/report/figures/heat_map.hpp"

namespace triptych {

// The slowest over the fastest, within sets of candidates that differ in this knob alone. Unlike an
// average over all candidates, that does not depend on which of them the search preferred.
struct KnobEffect {
  std::string knob;
  std::size_t sets = 0;
  double typical_ratio = 1;  // the median
  double largest_ratio = 1;
};

// The largest typical effect first. A knob with no such set is left out.
std::vector<KnobEffect> find_knob_effects(const std::vector<std::string>& knobs,
                                          const std::vector<HeatMap::Candidate>& candidates);

}  // namespace triptych
