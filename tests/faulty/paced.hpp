// An algorithm whose times are known, and pass at once.
#pragma once

#include "algorithms/algorithm.hpp"

namespace triptych {

// `paced` is raycast with one cpu variant, plain. Its knobs set the time of a view:
//
//   --pace     so many milliseconds, times the variable PACE_FACTOR if that is set
//   --drift    and so many per cent more for each run that the process has made
//   --jitter   and up to so many per cent more, at random
//
// The first run of a process takes half a second longer, as on a cold path. Every run appends its
// count of views to the file `views`. The process dies in the run that the variable KILL_AT_RUN
// numbers, if that is set. On gl, plain is beyond every device, and sound runs.
Algorithm paced_raycast();

}  // namespace triptych
