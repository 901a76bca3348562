// Makes kernel files variants of an algorithm, with knobs for their blocks and defines.
#pragma once

#include "algorithms/algorithm.hpp"
#include "harness/kernels/spec.hpp"

namespace triptych {

// The algorithm must have a contract. `output_axes` is the count of its first output's axes, and
// `origin` is the text of the problem file, if there is one. Throws `bad_input`.
void add_kernel_variants(Algorithm& algorithm, const std::vector<KernelSpec>& specs,
                         std::size_t output_axes, const std::string& origin = "");

// The macros that every kernel of the algorithm gets, besides its own defines.
std::vector<std::string> common_macros(const Algorithm& algorithm);

// Those of one problem.
Settings problem_macros(const std::vector<Parameter>& parameters, const Problem& problem);

// Whether a flag or a column has this name already.
bool is_reserved_name(const std::string& name);

}  // namespace triptych
