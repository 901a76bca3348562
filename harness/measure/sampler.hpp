// The runs of one trial, summed up. How many there are is for its user to decide.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/measure/measurement.hpp"
#include "harness/measure/trial.hpp"

namespace triptych {

class Sampler {
 public:
  // `first` has run already. It is the warm-up, unless no other whole run follows it. Times are
  // stretched to a problem that is `stretch` times as long.
  Sampler(Trial& trial, Run first, double stretch = 1);

  // One more sample of the common stages, or of the algorithm's own.
  void sample() { add(trial_.run()); }
  void sample_parts() { add(trial_.run_in_parts()); }

  [[nodiscard]] const Run& first() const { return first_; }
  [[nodiscard]] const Run& last() const { return runs_.empty() ? first_ : runs_.back(); }
  [[nodiscard]] bool is_right() const { return last().fault.empty(); }
  // Of all its runs.
  [[nodiscard]] double seconds() const { return seconds_; }
  // Without the warm-up.
  [[nodiscard]] std::vector<double> samples_ms(const std::string& stage) const;
  [[nodiscard]] Measurement conclude() const;

 private:
  void add(Run run);
  [[nodiscard]] std::vector<Run> counted_runs() const;

  Trial& trial_;
  Run first_;
  double stretch_;
  double seconds_;
  std::vector<Run> runs_;
};

}  // namespace triptych
