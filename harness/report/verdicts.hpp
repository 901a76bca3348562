// Whether a publication's claims hold on the hardware of a run.
#pragma once

#include <string>
#include <vector>

#include "harness/report/findings.hpp"

namespace triptych {

enum class Outcome : std::uint8_t { holds, does_not_hold, cannot_tell };

std::string to_string(Outcome outcome);

struct Verdict {
  std::string claim;
  Outcome outcome = Outcome::cannot_tell;
  std::string evidence;
};

// One verdict. On a card that is slow at all fragment shaders, a claim about one gets a second,
// with the compute shader in its place.
std::vector<Verdict> judge(const Claim& claim, const Findings& findings,
                           const MachineRecord& machine);

}  // namespace triptych
