// An algorithm that takes its process down.
#pragma once

#include "algorithms/algorithm.hpp"

namespace triptych {

// increment under the name `brittle`, with two cpu variants:
//
//   plain   does as its knob `mood` says: sound, crashes, hangs, exits or steady
//   ruled   has the knobs `rows` and `lanes`, from 1 to 4, whose product is at most 4
Algorithm brittle_increment();

}  // namespace triptych
