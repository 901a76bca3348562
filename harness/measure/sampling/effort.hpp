// How thoroughly a case is sampled, and how long that takes.
#pragma once

#include <string>
#include <vector>

#include "harness/cases/case.hpp"

namespace triptych {

struct Effort {
  static constexpr int kMinRounds = 3;
  static constexpr int kMaxRounds = 12;
  // A case whose run takes longer than this gets a single sample.
  static constexpr double kLongRunSeconds = 2;
  // So does one whose run takes longer than both this and its budget.
  static constexpr double kMinLongRunSeconds = 1;

  // After kMinRounds, a case gets more rounds while it is unsteady and has taken less time than
  // this. With 0, it runs once.
  double budget_seconds = 0;
  // If not 0, the exact number of samples, whatever the budget and the time of a run.
  int samples = 0;
  // Settings that the cost is linear in. Along these, a case may run shorter and be scaled.
  std::vector<std::string> linear_axes;
  // A case that takes no longer than this is never scaled.
  double whole_seconds = 0;

  [[nodiscard]] bool is_single_run() const { return samples == 0 && budget_seconds == 0; }
  [[nodiscard]] bool may_scale(const Case& subject) const {
    return !subject.problem.only(linear_axes).values().empty();
  }
  // Short runs misjudge a long one's time, so a case is scaled only if it seems to take this long.
  [[nodiscard]] double scaled_from_seconds() const { return 1.5 * whole_seconds; }
  // About how long the shorter run of a scaled case takes.
  [[nodiscard]] double shortened_seconds() const { return whole_seconds / 16; }

  // These are for a case of which one run takes `run_seconds`.
  [[nodiscard]] bool runs_once(double run_seconds) const;
  [[nodiscard]] int min_rounds(double run_seconds) const;
  [[nodiscard]] int max_rounds(double run_seconds) const;
  [[nodiscard]] int samples_in_round(int round, double run_seconds) const;
  // Whether that round starts with a run that is not a sample.
  [[nodiscard]] bool warms_up_in_round(int round, double run_seconds) const;
};

// The time that each step of measuring a case takes, including the checks.
struct Pace {
  // Safety factor on the expected time of a case that has not run yet.
  static constexpr double kMargin = 1.5;

  double loading_seconds = 0;  // once, for the problem's inputs and reference results
  double trial_seconds = 0;    // once, for the shorter runs that settle its length
  double setup_seconds = 0;
  double run_seconds = 0;
  bool needs_run_in_parts = false;  // in each round, for the algorithm's own stages
  bool is_surely_whole = false;     // so short that no trial of a shorter length is needed
};

// The pace of a case after any shortening, given its pace at full length.
Pace after_scaling(const Pace& whole, const Case& subject, const Effort& effort);

// The expected time of rounds [first, end).
double seconds_for_rounds(const Effort& effort, const Pace& pace, int first, int end);

}  // namespace triptych
