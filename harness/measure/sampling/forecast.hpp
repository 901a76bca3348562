// How long cases will take to measure, judged from a few short runs of each variant.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/measure/measure.hpp"
#include "harness/measure/sampling/deadline.hpp"

namespace triptych {

class Forecast {
 public:
  // For cases that are alike, as those of one study are. A variant is tried when it is first asked
  // about, and one that none of these cases has is expected to take no time. Each try takes
  // only a small share of the time that the `deadline` leaves.
  Forecast(Executor& executor, const std::vector<Case>& cases, const Deadline& deadline);

  // Of the case as it would run, which is shorter if it would be scaled.
  Pace pace(const Case& subject, const Effort& effort);
  // With as many rounds as a case usually gets, or with only those that it must have.
  enum class Sampling : std::uint8_t { usual, least };
  double seconds(const Case& subject, const Effort& effort, Sampling sampling);

 private:
  struct Probe {
    double work = 0;
    double compute_seconds = 0;
    Pace pace;
  };

  // The runs that were tried, from the smallest. None for a variant that cannot run.
  const std::vector<Probe>& probes_for(const Case& subject);
  std::vector<Probe> try_variant(const std::vector<Case>& cases);
  [[nodiscard]] double safe_growth(const Pace& last) const;
  std::map<double, Case> candidates_by_work(const std::vector<Case>& cases);
  std::optional<Probe> try_case(const Case& subject);
  double whole_run_seconds(const Case& subject);

  Executor& executor_;
  Deadline deadline_;
  std::map<std::string, std::vector<Case>> cases_;  // Both are by implementation_of().
  std::map<std::string, std::vector<Probe>> probes_;
};

}  // namespace triptych
