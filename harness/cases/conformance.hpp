// The cases by which a variant is verified.
#pragma once

#include <vector>

#include "harness/cases/case.hpp"

namespace triptych {

// Every example of the algorithm, and the first one again with each candidate of each knob.
// `fixed` holds parsed knobs, conditions or a seed, for all of them.
std::vector<Case> conformance_cases(const Algorithm& algorithm, const Variant& variant,
                                    const Settings& fixed = {});

}  // namespace triptych
