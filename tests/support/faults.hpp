// An algorithm that goes wrong on purpose.
#pragma once

#include "algorithms/algorithm.hpp"

namespace triptych {

// raycast, with these cpu variants alone, in this order:
//
//   zeros, one-nan, missing-edge, unwritten-edge, two-percent   wrong from the first run
//   wrong-later                                                 wrong from the second
//   refuses, runs-out, throws, loses-device                     no result at all
//   plain                                                       right
Algorithm faulty_raycast();

}  // namespace triptych
