// Whether a publication's claims hold on the hardware of a run.
#pragma once

#include <string>
#include <vector>

#include "harness/report/analysis/findings.hpp"
#include "harness/report/analysis/verdict.hpp"

namespace triptych {

// One verdict, and up to two further ones. A claim of a GPU against the CPU is also judged against
// the best CPU code. On a card that is slow at all fragment shaders, a claim about one is also
// judged with the compute shader in its place.
std::vector<Verdict> judge(const Claim& claim, const Study& study, const Measured& run);

}  // namespace triptych
