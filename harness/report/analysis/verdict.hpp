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
  std::string reason;            // in a few words, why it stays open
  std::string measured;          // "1.02 to 1.31"; empty if the times are wanting
  std::string bounds;            // "at least 1.2"; empty if the times are wanting
  std::string condition;         // of a further verdict on a claim: "against the best CPU code"

  // A further verdict follows the first, and does not repeat its claim.
  [[nodiscard]] std::string heading() const {
    return condition.empty() ? claim : "The same, " + condition + ".";
  }
};

}  // namespace triptych
