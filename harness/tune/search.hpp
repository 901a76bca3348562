// The search through knob values. It is exhaustive given enough time, and otherwise covers the most
// promising candidates.
#pragma once

#include <functional>
#include <limits>

#include "harness/cases/knob_space.hpp"

namespace triptych {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

struct Attempt {
  Settings knobs;
  double cost = 0;     // its time or its energy; kNever if the candidate failed
  double seconds = 0;  // how long the attempt took
};

// Measures some knobs. `best_cost` lets it give up early on poor ones.
using Screen = std::function<Attempt(const Settings& knobs, double best_cost)>;

struct SearchOptions {
  double seconds = 0;
  std::uint64_t seed = 1;
  // How many candidates are chosen before their turn, and a function that is told of them.
  std::size_t lookahead = 1;
  std::function<void(const std::vector<Settings>&)> announce;
};

// Goes on from the `known` attempts, of which the first is the start. It skips any candidate that
// is not expected to finish in time. Returns those attempts and its own, the best first.
std::vector<Attempt> search(const KnobSpace& space, std::vector<Attempt> known,
                            const Screen& screen, const SearchOptions& options);

}  // namespace triptych
