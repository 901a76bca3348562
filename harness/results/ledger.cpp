#include "harness/results/ledger.hpp"

#include "harness/results/rows.hpp"

namespace triptych {

Ledger::Ledger(const std::vector<Plan>& plans, std::vector<ResultTable> tables)
    : plans_(plans), tables_(std::move(tables)) {
  for (const Plan& plan : plans) {
    for (const Step& step : plan.steps) entries_.push_back({plan, step});
  }
}

std::vector<Ledger::Entry> Ledger::pending() const {
  std::vector<Entry> unanswered;
  std::set<std::pair<Row, std::vector<std::string>>> seen;
  for (const Entry& entry : entries_) {
    const bool first = seen.emplace(entry.step.identity, entry.plan.effort.linear_axes).second;
    if (first && answer_to(entry) == nullptr) unanswered.push_back(entry);
  }
  return unanswered;
}

std::size_t Ledger::count_answered() const {
  std::set<Row> answered;
  for (const Entry& entry : entries_) {
    if (answer_to(entry) != nullptr) answered.insert(entry.step.identity);
  }
  return answered.size();
}

void Ledger::enter(const Entry& entry, const Measurement& measurement) {
  const Row& identity = entry.step.identity;
  const std::vector<Row> rows = result_rows(identity, *entry.plan.algorithm, measurement);
  tables_[place(entry.plan)].put(rows);
  for (ResultTable& other : tables_) {
    const std::vector<Row>* old = other.find(identity);
    if (old == nullptr) continue;
    if (!measurement.extrapolated || is_extrapolated(old->front())) other.put(rows);
  }
  entered_.insert(identity);
}

void Ledger::put_in_order(const std::vector<Entry>& entries) {
  std::map<std::size_t, std::vector<Row>> by_table;
  for (const Entry& entry : entries) by_table[place(entry.plan)].push_back(entry.step.identity);
  for (const auto& [table, identities] : by_table) tables_[table].move_to_end(identities);
}

void Ledger::share() {
  for (const Entry& entry : entries_) {
    if (const std::vector<Row>* rows = answer_to(entry)) tables_[place(entry.plan)].put(*rows);
  }
}

std::vector<Row> Ledger::rows(const Plan& plan) const {
  std::vector<Row> all;
  for (const Step& step : plan.steps) {
    const std::vector<Row>* found = table(plan).find(step.identity);
    if (found != nullptr) all.insert(all.end(), found->begin(), found->end());
  }
  return all;
}

bool Ledger::answers(const std::vector<Row>* rows, const Entry& entry) const {
  if (rows == nullptr) return false;
  const bool may_scale = !entry.plan.effort.linear_axes.empty();
  if (!may_scale && is_extrapolated(rows->front())) return false;
  const bool ours = entered_.contains(entry.step.identity);
  return ours || cell(rows->front(), "status") != "failed";
}

const std::vector<Row>* Ledger::answer_to(const Entry& entry) const {
  const std::vector<Row>* own = table(entry.plan).find(entry.step.identity);
  if (answers(own, entry)) return own;
  for (const ResultTable& other : tables_) {
    const std::vector<Row>* shared = other.find(entry.step.identity);
    if (answers(shared, entry)) return shared;
  }
  return nullptr;
}

}  // namespace triptych
