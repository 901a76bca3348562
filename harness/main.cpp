#include "algorithms/catalogue.hpp"
#include "harness/program.hpp"

int main(int argc, char** argv) {
  return triptych::run_program(triptych::all_algorithms(), {argv, argv + argc});
}
