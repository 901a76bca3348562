// The search through knob values. It always tries the candidate nearest to the best so far, so with
// time enough it is exhaustive, and with less it has looked where it matters.
#pragma once

#include <functional>
#include <vector>

#include "harness/cases/axes.hpp"

namespace triptych {

struct Attempt {
  Settings knobs;
  double ms = 0;       // infinite where there is no time
  double seconds = 0;  // that it took to find out
};

// Times some knobs. `best_ms` lets it give up early on slow ones.
using Screen = std::function<Attempt(const Settings& knobs, double best_ms)>;

// Goes on from `start` through the combinations of `axes`, and begins none that it does not expect
// to end within `seconds`. Returns all attempts, the fastest first.
std::vector<Attempt> search(const std::vector<Axis>& axes, const Attempt& start,
                            const Screen& screen, double seconds);

// With the start, if that is not among the combinations.
std::size_t count_candidates(const std::vector<Axis>& axes, const Settings& start);

}  // namespace triptych
