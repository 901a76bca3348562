// Chooses which cases to measure again, and how thoroughly, to settle an undecided claim.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "harness/measure/sampling/rounds.hpp"
#include "harness/results/ledger.hpp"

namespace triptych {

// The cases of one undecided comparison. `entries` and `cases` are parallel.
struct Refinement {
  std::string claim;
  std::vector<Ledger::Entry> entries;
  std::vector<PendingCase> cases;
  double seconds = 0;  // the time to reserve
};

class Refiner {
 public:
  Refiner(const std::vector<Plan>& plans, const Ledger& ledger, const MachineRecord& machine)
      : plans_(plans), ledger_(ledger), machine_(machine) {}

  // The cheapest refinement that can still improve a result, if it fits in `seconds`. A case that
  // is returned again gets more effort than before.
  std::optional<Refinement> next(double seconds);
  // Stops next() from returning any of these cases again.
  void give_up(const Refinement& refinement);

 private:
  void add_refinements(const Plan& plan, const Study& study, std::vector<Refinement>& all) const;
  // Returns whether measuring the case again can improve its result.
  bool add_case(const Ledger::Entry& entry, const std::string& stage, Refinement& refinement) const;

  const std::vector<Plan>& plans_;
  const Ledger& ledger_;
  const MachineRecord& machine_;
  std::map<Row, Effort> efforts_;  // the latest effort of each case, by its identity
  std::set<Row> given_up_;
};

}  // namespace triptych
