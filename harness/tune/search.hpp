// The search through knob values. It always tries the candidate nearest to the best so far, so it
// is exhaustive given enough time, and otherwise covers the most promising region.
#pragma once

#include <functional>
#include <vector>

#include "algorithms/common/variant.hpp"
#include "harness/cases/axes.hpp"

namespace triptych {

struct Attempt {
  Settings knobs;
  double ms = 0;       // infinite if the candidate failed
  double seconds = 0;  // the cost of the attempt
};

// Times some knobs. `best_ms` lets it give up early on slow ones.
using Screen = std::function<Attempt(const Settings& knobs, double best_ms)>;

struct SearchSpace {
  std::vector<std::string> knobs;    // the knobs that vary
  std::vector<Settings> candidates;  // the start first
};

// The start, and each combination of `axes` that the variant's constraints allow, with the start's
// values for the other knobs.
SearchSpace make_search_space(const std::vector<Axis>& axes, const Settings& start,
                              const VariantInfo& variant);

// Searches from `start`, and skips any candidate that is not expected to finish within `seconds`.
// Returns all attempts, the fastest first.
std::vector<Attempt> search(const SearchSpace& space, const Attempt& start, const Screen& screen,
                            double seconds);

}  // namespace triptych
