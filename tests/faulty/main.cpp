#include "harness/program.hpp"
#include "tests/faulty/paced.hpp"
#include "tests/faulty/sleepy.hpp"
#include "tests/support/faults.hpp"

int main(int argc, char** argv) {
  return triptych::run_program(
      {triptych::faulty_raycast(), triptych::sleepy_increment(), triptych::paced_raycast()},
      {argv, argv + argc});
}
