#include "harness/program.hpp"
#include "tests/faulty/paced.hpp"
#include "tests/faulty/skipping_clock.hpp"
#include "tests/faulty/sleepy.hpp"
#include "tests/support/brittle.hpp"
#include "tests/support/faults.hpp"

int main(int argc, char** argv) {
  triptych::skip_time({});  // The clock is shared before any worker starts.
  return triptych::run_program({triptych::faulty_raycast(), triptych::sleepy_increment(),
                                triptych::paced_raycast(), triptych::brittle_increment()},
                               {argv, argv + argc});
}
