// --kernel, --define and --where. They decide which other flags there are, and so are read first.
#pragma once

#include "harness/cli/request.hpp"

namespace triptych {

// Each may be given several times.
std::vector<Flag> kernel_flags();

// Whether the algorithm takes those flags. One without a contract may have a `kernel` of its own.
inline bool takes_kernel_flags(const Algorithm& algorithm) {
  return algorithm.contract.has_value();
}

// Whether it has a problem.toml.
bool is_problem_folder(const std::string& word);

// The algorithm that `name` stands for, with any kernel files that the request's words give it.
// Throws `bad_input`.
const Algorithm& load_algorithm(const std::string& name, Request& request);

}  // namespace triptych
