#include "harness/program.hpp"

namespace triptych::plus {
Algorithm algorithm();
}

int main(int argc, char** argv) {
  return triptych::run_program({triptych::plus::algorithm()}, {argv, argv + argc});
}
