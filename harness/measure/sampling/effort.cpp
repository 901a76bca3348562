#include "harness/measure/sampling/effort.hpp"

#include <algorithm>

#include "harness/measure/sampling/ladder.hpp"

namespace triptych {

bool Effort::runs_once(double run_seconds) const {
  const double longest_repeated = std::clamp(budget_seconds, kMinLongRunSeconds, kLongRunSeconds);
  return is_single_run() || (samples == 0 && run_seconds > longest_repeated);
}

int Effort::min_rounds(double run_seconds) const {
  if (runs_once(run_seconds)) return 1;
  return samples > 0 ? std::min(samples, kMaxRounds) : kMinRounds;
}

int Effort::max_rounds(double run_seconds) const {
  return runs_once(run_seconds) || samples > 0 ? min_rounds(run_seconds) : kMaxRounds;
}

int Effort::samples_in_round(int round, double run_seconds) const {
  constexpr double kMaxSamples = 10;
  constexpr double kMaxRoundSeconds = 0.1;
  if (samples > 0) {
    const int rounds = min_rounds(run_seconds);
    return samples / rounds + (round < samples % rounds ? 1 : 0);
  }
  if (runs_once(run_seconds)) return 1;
  const double round_seconds = std::min(budget_seconds / kMaxRounds, kMaxRoundSeconds);
  return static_cast<int>(std::clamp(round_seconds / run_seconds, 1.0, kMaxSamples));
}

// A small problem has already warmed up the code, so a first run is only a few milliseconds slower,
// and less in later rounds. Only short runs need a further warm-up.
bool Effort::warms_up_in_round(int round, double run_seconds) const {
  constexpr double kBriefFirstRunSeconds = 0.5;
  constexpr double kBriefLaterRunSeconds = 0.02;
  if (is_single_run()) return false;
  return run_seconds < (round == 0 ? kBriefFirstRunSeconds : kBriefLaterRunSeconds);
}

Pace after_scaling(const Pace& whole, const Case& subject, const Effort& effort) {
  const Ladder shortest(subject, effort.linear_axes);
  if (whole.is_surely_whole || shortest.is_at_top()) return whole;
  const double shortest_seconds = whole.run_seconds / shortest.stretch();
  Pace pace = whole;
  pace.trial_seconds = shortest_seconds;
  if (whole.run_seconds > effort.scaled_from_seconds()) {
    pace.run_seconds = std::max(shortest_seconds, effort.shortened_seconds());
    pace.trial_seconds = std::max(shortest_seconds, 2 * effort.shortened_seconds());
  }
  return pace;
}

double seconds_for_rounds(const Effort& effort, const Pace& pace, int first, int end) {
  double seconds = 0;
  for (int round = first; round < end; ++round) {
    int runs = effort.samples_in_round(round, pace.run_seconds);
    if (effort.warms_up_in_round(round, pace.run_seconds)) ++runs;
    if (pace.needs_run_in_parts) ++runs;
    seconds += pace.setup_seconds + runs * pace.run_seconds;
  }
  return seconds;
}

}  // namespace triptych
