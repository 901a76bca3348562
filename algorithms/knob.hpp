// A setting that changes how fast a variant runs, and not what it computes.
#pragma once

#include <string>
#include <vector>

#include "algorithms/parameter.hpp"

namespace triptych {

struct Knob {
  Parameter parameter;
  std::vector<std::string> candidates;  // values worth trying; `verify` checks each
};

// --block: the threads of a CUDA block, or the invocations of a work group, in two dimensions.
Knob block_knob(const std::string& fallback);
// --threads: OpenMP's.
Knob threads_knob();

std::vector<Parameter> parameters_of(const std::vector<Knob>& knobs);

}  // namespace triptych
