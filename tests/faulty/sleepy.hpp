// An algorithm whose best knobs are known.
#pragma once

#include "algorithms/algorithm.hpp"

namespace triptych {

// increment on the cpu, with one variant whose time is its knobs'. It sleeps for --nap
// milliseconds, 40 by default, and then for --doze, 20 by default, in a stage `dozing`. The other
// candidates are a nap of 4 or 80, one of 0 that is wrong, one of 99 that is unsupported, and a
// doze of 2.
Algorithm sleepy_increment();

}  // namespace triptych
