#include "harness/runner/campaign/agenda.hpp"

#include <algorithm>
#include <set>

namespace triptych {

Agenda::Agenda(const Ledger& ledger, const std::vector<Plan>& plans, Executor& executor,
               const Deadline& deadline)
    : deadline_(deadline), entries_(ledger.pending()), groups_(group_rivals(entries_, plans)) {
  std::map<const Plan*, std::vector<Case>> cases;
  for (const auto& [plan, step] : entries_) {
    if (plan.study) cases[&plan].push_back(step.subject);
  }
  for (const auto& [plan, own] : cases) forecasts_.try_emplace(plan, executor, own, deadline);
}

std::vector<PendingCase> Agenda::cases(const Group& group) {
  std::vector<PendingCase> all;
  for (const std::size_t place : group) {
    const auto& [plan, step] = entries_[place];
    PendingCase& pending = all.emplace_back(PendingCase{step.subject, plan.effort});
    if (forecasts_.contains(&plan)) {
      pending.expected = forecasts_.at(&plan).pace(step.subject, plan.effort);
    }
  }
  return all;
}

std::optional<std::vector<double>> Agenda::forecast_seconds() {
  if (forecasts_.empty()) return std::nullopt;
  const double seconds_to_keep = 0.75 * deadline_.seconds_left();
  const auto sampling =
      deadline_.is_set() ? Forecast::Sampling::minimum : Forecast::Sampling::usual;
  std::vector<double> seconds;
  std::set<std::string> problems;
  for (const auto& [plan, step] : entries_) {
    if (deadline_.seconds_left() < seconds_to_keep) return std::nullopt;
    Forecast& forecast = forecasts_.at(&plan);
    seconds.push_back(forecast.seconds(step.subject, plan.effort, sampling));
    if (problems.insert(plan.algorithm->name + to_string(step.subject.problem)).second) {
      seconds.back() += forecast.pace(step.subject, plan.effort).loading_seconds;
    }
  }
  return seconds;
}

}  // namespace triptych
