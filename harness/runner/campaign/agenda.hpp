// The cases that a command still has to measure, and how long they will take.
#pragma once

#include <map>
#include <vector>

#include "harness/measure/sampling/forecast.hpp"
#include "harness/measure/sampling/rounds.hpp"
#include "harness/results/groups.hpp"

namespace triptych {

class Agenda {
 public:
  // Only studies get a forecast.
  Agenda(const Ledger& ledger, const std::vector<Plan>& plans, Executor& executor,
         const Deadline& deadline);

  [[nodiscard]] const std::vector<Ledger::Entry>& entries() const { return entries_; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  std::vector<PendingCase> cases(const Group& group);

  // The expected time of each entry. Nothing if there is no forecast, or if forecasting would take
  // too much of the remaining time.
  std::optional<std::vector<double>> forecast_seconds();

 private:
  Deadline deadline_;
  std::vector<Ledger::Entry> entries_;
  std::vector<Group> groups_;
  std::map<const Plan*, Forecast> forecasts_;
};

}  // namespace triptych
