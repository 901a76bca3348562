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
  // Only studies get a forecast, and only if it `may_probe` their variants.
  Agenda(const Ledger& ledger, const std::vector<Plan>& plans, Measurer& measurer,
         const Deadline& deadline, bool may_probe);

  [[nodiscard]] const std::vector<Ledger::Entry>& entries() const { return entries_; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  std::vector<Entrant> entrants(const Group& group);

  // For each entry. Nothing if there is no forecast, or if making it would take too much of the
  // time that is left.
  std::optional<std::vector<double>> forecast_seconds();
  // Whether a probe has spoilt the device for this process.
  [[nodiscard]] bool lost_device() const;

 private:
  Deadline deadline_;
  std::vector<Ledger::Entry> entries_;
  std::vector<Group> groups_;
  std::map<const Plan*, Forecast> forecasts_;
};

}  // namespace triptych
