// The runs of one case, summed up. How many there are is for its user to decide.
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
  // Its result is checked, and its times do not count.
  void add_warm_up(Run run);
  // To the latest round.
  void add_sample(Run run);
  // The same, of a run whose time stamps slow it, and that counts only for the algorithm's own
  // stages.
  void add_sample_of_parts(Run run);
  // Once for each set-up, after its runs.
  void add_setup(const SetupRecord& setup);

  [[nodiscard]] int round_count() const { return static_cast<int>(rounds_.size()); }
  [[nodiscard]] const Run& last() const { return last_; }
  [[nodiscard]] bool is_right() const { return last_.fault.empty(); }
  // Of all its runs.
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] std::vector<double> samples_ms(const std::string& stage) const;
  // Of a stage that has a sample.
  [[nodiscard]] Timing timing(const std::string& stage) const;
  // Once it has a set-up and a sample of the whole, or a wrong result.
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
