// Chooses what to measure again, and how much more thoroughly, while a verdict is open.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "harness/measure/sampling/rounds.hpp"
#include "harness/results/ledger.hpp"

namespace triptych {

// The cases of one open pair. The two lists run in step.
struct Refinement {
  std::string claim;
  std::vector<Ledger::Entry> entries;
  std::vector<PendingCase> cases;
  double seconds = 0;  // to set aside
};

class Refiner {
 public:
  Refiner(const std::vector<Plan>& plans, const Ledger& ledger, const MachineRecord& machine)
      : plans_(plans), ledger_(ledger), machine_(machine) {}

  // The cheapest that can still gain anything, if that takes no longer than `seconds`. A case that
  // is offered again gets more than it did before.
  std::optional<Refinement> next(double seconds);
  // No pair with one of its cases is offered again.
  void give_up(const Refinement& refinement);

 private:
  void add_refinements(const Plan& plan, const Study& study, std::vector<Refinement>& all) const;
  // Returns whether the case stands to gain.
  bool add_case(const Ledger::Entry& entry, const std::string& stage, Refinement& refinement) const;

  const std::vector<Plan>& plans_;
  const Ledger& ledger_;
  const MachineRecord& machine_;
  std::map<Row, Effort> efforts_;  // the latest, by identity
  std::set<Row> given_up_;
};

}  // namespace triptych
