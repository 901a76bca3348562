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
  // `cases` should be similar, like those of one study. Each variant is probed on first use, and a
  // variant that is not among `cases` is expected to take no time. Each probe takes only a small
  // share of the time left before `deadline`.
  Forecast(Executor& executor, const std::vector<Case>& cases, const Deadline& deadline);

  // The expected pace, after any shortening of the case.
  Pace pace(const Case& subject, const Effort& effort);
  // Whether to assume the usual number of rounds or the minimum.
  enum class Sampling : std::uint8_t { usual, minimum };
  double seconds(const Case& subject, const Effort& effort, Sampling sampling);

 private:
  struct Probe {
    double work = 0;
    double compute_seconds = 0;
    Pace pace;
  };

  // The probes of the case's variant, smallest first. Empty if the variant cannot run.
  const std::vector<Probe>& probes_for(const Case& subject);
  std::vector<Probe> try_variant(const std::vector<Case>& cases);
  [[nodiscard]] double safe_growth(const Pace& last) const;
  std::map<double, Case> candidates_by_work(const std::vector<Case>& cases);
  std::optional<Probe> try_case(const Case& subject);
  double whole_run_seconds(const Case& subject);

  Executor& executor_;
  Deadline deadline_;
  std::map<std::string, std::vector<Case>> cases_;  // Both maps are keyed by implementation_of().
  std::map<std::string, std::vector<Probe>> probes_;
};

}  // namespace triptych
