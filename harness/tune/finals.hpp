// The search uses few samples, so its fastest candidate may just have been lucky. The best
// candidates and the default are timed again, interleaved, to pick the winner.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "harness/tune/search.hpp"

namespace triptych {

inline constexpr int kMinRounds = 3;

// A finalist's advantage over the default.
struct Lead {
  Settings knobs;
  double cost = 0;
  double default_cost = 0;
  double gain = 0;         // default cost / finalist cost - 1
  double uncertainty = 0;  // half the width of the gain's 99 % confidence interval
  int rounds = 0;

  // Whether the gain is significant, and large enough to replace the default.
  [[nodiscard]] bool is_clear() const;
  // Whether the gain is either clear or known to be small.
  [[nodiscard]] bool is_settled() const;
};

using Turn = std::function<Attempt(const Settings& knobs)>;

// Times rounds until `seconds` are spent, but at least kMinRounds. Returns the largest clear lead,
// or else the largest lead. A finalist that fails once is dropped. Returns nothing if all are
// dropped, or if the default fails.
std::optional<Lead> run_finals(const Settings& usual, const std::vector<Settings>& finalists,
                               const Turn& turn, double seconds);

}  // namespace triptych
