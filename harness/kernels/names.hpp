// The names that users' files may use, and those that are taken.
#pragma once

#include "algorithms/algorithm.hpp"
#include "harness/kernels/spec.hpp"

namespace triptych {

// Whether a flag or a column has this name already.
bool is_reserved_name(const std::string& name);

// The macros that every kernel of the algorithm gets, besides its own defines.
std::vector<std::string> common_macros(const Algorithm& algorithm);

// Throws `bad_input` for an unknown macro or texture, and for a define or a variant whose name is
// taken.
void require_right_names(const std::vector<KernelSpec>& specs, const Algorithm& algorithm);

}  // namespace triptych
