// Compiles and runs a problem's reference, which takes double where a kernel takes float.
#pragma once

#include "harness/kernels/problem/check.hpp"
#include "harness/kernels/problem/problem_file.hpp"

namespace triptych {

// Returns the results by name. A reference that is at fault is `bad_input`, since no kernel can be
// judged without it.
std::map<std::string, RightValues> run_reference(const ProblemFile& file,
                                                 const KernelSignature& signature,
                                                 const Settings& macros, const Inputs& inputs);

}  // namespace triptych
