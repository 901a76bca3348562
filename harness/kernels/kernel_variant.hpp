// Makes kernel files variants of an algorithm, with knobs for their blocks and defines.
#pragma once

#include "algorithms/algorithm.hpp"
#include "harness/kernels/spec.hpp"

namespace triptych {

// The algorithm must have a contract. `output_axes` is the count of its first output's axes, and
// `origin` is whatever else their speed depends on. Throws `bad_input`.
void add_kernel_variants(Algorithm& algorithm, const std::vector<KernelSpec>& specs,
                         std::size_t output_axes, const std::string& origin = "");

// The macros of one problem: its parameters', and those of its contract.
Settings problem_macros(const std::vector<Parameter>& parameters, const Problem& problem);

}  // namespace triptych
