#include "harness/measure/forecast.hpp"

#include <algorithm>

#include "algorithms/text.hpp"

namespace triptych {

double Forecast::seconds(const Case& subject, const Effort& effort) {
  constexpr double kSetupSeconds = 0.03;
  constexpr double kRunsToFit = 15;
  const double speed = work_per_second(subject);
  if (speed == 0) return kSetupSeconds;

  const double budget = effort.budget_seconds;
  if (subject.conditions.has("rate")) {
    return kSetupSeconds + kRunsToFit / subject.conditions.number("rate") + std::min(budget, 0.25);
  }
  const double run =
      measurer_.workloads().pose(*subject.algorithm, subject.problem)->work() / speed;
  if (run > budget) return kSetupSeconds + (effort.may_scale(subject) ? budget : run);
  const double until_steady = std::max(6 * run, std::min(20 * run, 0.25));
  return kSetupSeconds + std::min(budget, until_steady);
}

// 0 for a variant that cannot run.
double Forecast::work_per_second(const Case& subject) {
  const Algorithm& algorithm = *subject.algorithm;
  const Settings threads = subject.knobs.only({"threads"});
  const std::string key =
      join({algorithm.name, label_of(*subject.variant), to_string(threads)}, " ");
  if (!speeds_.contains(key)) {
    const Settings problem = parse_settings(algorithm.parameters, algorithm.benchmark);
    const Measurement measured = measurer_.measure(
        make_case(algorithm, *subject.variant, problem.with(threads)), {.budget_seconds = 0.1});
    speeds_[key] = measured.status == Status::ok ? measured.throughput("compute") : 0;
  }
  return speeds_.at(key);
}

}  // namespace triptych
