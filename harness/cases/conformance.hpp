// The cases by which a variant is verified.
#pragma once

#include <vector>

#include "harness/cases/case.hpp"

namespace triptych {

// Every example of the algorithm, and the first one again with each example of each knob
// that the constraints allow.
// `fixed` holds parsed knobs, conditions or a seed, for all of them.
std::vector<Case> conformance_cases(const Algorithm& algorithm, const Variant& variant,
                                    const Settings& fixed = {});

}  // namespace triptych
