// The tables of some plans, and which of their steps still need measuring.
//
// A step is answered by its case's rows in any of the tables, so runs resume and studies share
// cases. Extrapolated rows do not answer a step that must be exact, and failures from earlier
// commands answer no step.
#pragma once

#include <set>
#include <vector>

#include "harness/measure/measurement.hpp"
#include "harness/results/plan.hpp"
#include "harness/results/result_table.hpp"

namespace triptych {

class Ledger {
 public:
  struct Entry {
    const Plan& plan;
    const Step& step;
  };

  // One table for each plan.
  Ledger(const std::vector<Plan>& plans, std::vector<ResultTable> tables);

  // The unanswered steps, without duplicate cases.
  [[nodiscard]] std::vector<Entry> pending() const;
  [[nodiscard]] std::size_t count_answered() const;
  // Null if the step is not answered.
  [[nodiscard]] const std::vector<Row>* answer_to(const Entry& entry) const;
  // Stores the case's rows. They also replace its rows in other tables, but extrapolated rows never
  // replace exact ones there.
  void enter(const Entry& entry, const Measurement& measurement);
  // Interleaved cases finish in any order. This sorts their rows into the order of `entries`.
  void put_in_order(const std::vector<Entry>& entries);
  // Copies each case's rows into every table whose plan has that case.
  void share();

  [[nodiscard]] const ResultTable& table(const Plan& plan) const { return tables_[place(plan)]; }
  // The rows of the plan's own steps, in order.
  [[nodiscard]] std::vector<Row> rows(const Plan& plan) const;

 private:
  [[nodiscard]] std::size_t place(const Plan& plan) const { return &plan - plans_.data(); }
  [[nodiscard]] bool answers(const std::vector<Row>* rows, const Entry& entry) const;

  const std::vector<Plan>& plans_;
  std::vector<Entry> entries_;
  std::vector<ResultTable> tables_;
  std::set<Row> entered_;
};

}  // namespace triptych
