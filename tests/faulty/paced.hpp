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
// count of views to the file `views`. On gl, plain is beyond every device, and sound runs.
//
// With the variable KILL_AT_RUN, the whole command dies in the run of that number. With
// LOSE_DEVICE_ABOVE, a run of more views than that loses the device.
Algorithm paced_raycast();

}  // namespace triptych
