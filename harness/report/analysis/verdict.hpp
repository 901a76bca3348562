// What a run has to say about one claim.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/studies/rivals.hpp"

namespace triptych {

enum class Outcome : std::uint8_t { holds, does_not_hold, cannot_tell };

inline std::string to_string(Outcome outcome) {
  if (outcome == Outcome::holds) return "holds";
  return outcome == Outcome::does_not_hold ? "does not hold" : "cannot tell";
}

struct Verdict {
  std::string claim;
  Outcome outcome = Outcome::cannot_tell;
  std::string evidence;
  std::vector<Pair> open_pairs;  // the pairs that more precise times could settle
};

}  // namespace triptych
