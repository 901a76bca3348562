// The search's times are single looks, and its fastest may be merely its luckiest. So the finalists
// and the default are timed afresh, in turn, and only that decides.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "harness/tune/search.hpp"

namespace triptych {

inline constexpr int kMinRounds = 3;

// Of a finalist over the default.
struct Lead {
  Settings knobs;
  double ms = 0;
  double default_ms = 0;
  double gain = 0;         // the default's time over its own, less 1
  double uncertainty = 0;  // half the width of the gain's 99 % confidence interval
  int rounds = 0;

  // Whether it is worth leaving the default for.
  [[nodiscard]] bool is_clear() const;
  // Whether it is that, or else known to be small.
  [[nodiscard]] bool is_settled() const;
};

using Turn = std::function<Attempt(const Settings& knobs)>;

// Plays rounds until `seconds` are spent, and at least kMinRounds. Returns the largest lead that
// is clear, or else the largest. A finalist that ever gets no time is out, and nothing is returned
// if all are, or the default is.
std::optional<Lead> hold_finals(const Settings& usual, const std::vector<Settings>& finalists,
                                const Turn& turn, double seconds);

}  // namespace triptych
