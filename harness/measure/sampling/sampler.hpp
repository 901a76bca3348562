// Samples one case, a turn at a time, so that other cases can take their turns in between. The
// first turn settles the length that the case runs at. Each later one sets it up afresh and takes a
// round of samples, so a case holds nothing on its device while it waits.
#pragma once

#include <optional>

#include "harness/measure/measure.hpp"
#include "harness/measure/run_log.hpp"
#include "harness/measure/sampling/effort.hpp"

namespace triptych {

class Sampler {
 public:
  // `expected` is the pace to assume until the case has run. Only the first run's outputs are
  // saved.
  Sampler(Executor& executor, Case subject, Effort effort, const Pace& expected = {});

  // Only bad input and cancelling throw: any other error ends the sampling, and becomes the status.
  void take_turn();

  [[nodiscard]] int round_count() const { return log_.round_count(); }
  // Whether conclude() may be called.
  [[nodiscard]] bool has_enough() const;
  // Whether the effort asks for no more rounds.
  [[nodiscard]] bool is_done() const;
  // The time to reserve until has_enough().
  [[nodiscard]] double seconds_to_reserve() const;
  [[nodiscard]] Measurement conclude() const;

 private:
  void settle_length();
  void fit_to_rate();
  void shorten_if_long();
  void take_round();
  int open_round(int round);
  [[nodiscard]] bool is_slowed_by_driver(const Run& run) const;
  void wait_out_driver();
  void take_samples(int count);

  Executor& executor_;
  Case subject_;  // after any shortening
  Effort effort_;
  Pace pace_;

  bool length_is_settled_ = false;
  double work_ = 0;
  std::int64_t fitted_ = 0;
  std::string scaled_from_;  // empty if it runs whole
  RunLog log_;
  double first_run_seconds_ = 0;
  double seconds_spent_ = 0;
  std::optional<Measurement> fault_;
};

}  // namespace triptych
