// The tables of some plans, and which of their steps still need measuring.
//
// A step is answered by its case's rows in any of the tables, so runs resume and studies share
// cases. Rows do not answer it if they are extrapolated and it may not be, or if they failed
// before this command began.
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

  // No case comes twice.
  [[nodiscard]] std::vector<Entry> pending() const;
  [[nodiscard]] std::size_t count_answered() const;
  // Null if the step is not answered.
  [[nodiscard]] const std::vector<Row>* answer_to(const Entry& entry) const;
  // Also in place of the case's rows in the other tables, unless those are exact and these not.
  void enter(const Entry& entry, const Measurement& measurement);
  // Cases that take turns end in any order. This puts their rows in that of `entries`.
  void put_in_order(const std::vector<Entry>& entries);
  // Copies rows into every table that they answer a step of.
  void share();

  [[nodiscard]] const ResultTable& table(const Plan& plan) const { return tables_[place(plan)]; }
  // Those of the plan's own steps, in order.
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
