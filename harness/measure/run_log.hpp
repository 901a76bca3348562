// Collects and summarizes the runs of one case. The caller decides how many there are.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/measure/measurement.hpp"
#include "harness/measure/trial.hpp"

namespace triptych {

class RunLog {
 public:
  // Times are stretched to a problem that is `stretch` times as long.
  explicit RunLog(double stretch = 1) : stretch_(stretch) {}

  void start_round() { rounds_.emplace_back(); }
  // A warm-up's result is checked, but its times are ignored.
  void add_warm_up(Run run);
  // Adds to the latest round.
  void add_sample(Run run);
  // As add_sample(), for a run slowed by its time stamps. Only the algorithm's own stages count.
  void add_sample_of_parts(Run run);
  // Once for each set-up, after its runs.
  void add_setup(const SetupRecord& setup);

  [[nodiscard]] int round_count() const { return static_cast<int>(rounds_.size()); }
  [[nodiscard]] const Run& last() const { return last_; }
  [[nodiscard]] bool is_right() const { return last_.fault.empty(); }
  // The total time of all runs.
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] std::vector<double> samples_ms(const std::string& stage) const;
  // The stage must have a sample.
  [[nodiscard]] Timing timing(const std::string& stage) const;
  // Requires a set-up and a sample from add_sample(), or else a wrong result.
  [[nodiscard]] Measurement conclude() const;

 private:
  void note_run(Run run);
  [[nodiscard]] Rounds rounds_ms(const std::string& stage, double stretch) const;
  [[nodiscard]] std::map<std::string, Amounts> rates() const;

  double stretch_;
  std::vector<std::vector<Run>> rounds_;
  Run last_;
  double seconds_ = 0;
  std::vector<double> setups_ms_;
  Demands demands_;
  Measurement findings_;  // all but the times
};

}  // namespace triptych
