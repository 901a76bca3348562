// Whether a publication's claims hold on the hardware of a run.
#pragma once

#include <string>
#include <vector>

#include "harness/report/findings.hpp"
#include "harness/report/verdict.hpp"

namespace triptych {

// One verdict. On a card that is slow at all fragment shaders, a claim about one gets a second,
// with the compute shader in its place.
std::vector<Verdict> judge(const Claim& claim, const Study& study, const Measured& run);

}  // namespace triptych
