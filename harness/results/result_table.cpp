#include "harness/results/result_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "backends/support/text.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

// Rejects rows damaged by hand editing, which could otherwise be misread as other results.
void require_whole(const std::vector<Row>& rows) {
  const std::string subject = "a case of " + label_of(rows.front());
  for (const Row& row : rows) {
    const std::string status = cell(row, "status");
    if (!contains(std::array{"ok", "wrong", "unsupported", "failed"}, status)) {
      throw bad_input(fmt::format("{} has the unknown status '{}'", subject, status));
    }
    if (status == "ok" && !to_number(cell(row, "median_ms"))) {
      throw bad_input(fmt::format("the median_ms '{}' is not a number", cell(row, "median_ms")));
    }
  }
  if (std::ranges::none_of(rows, [](const Row& row) { return cell(row, "stage") == "compute"; })) {
    throw bad_input(subject + " has no row for compute, or its rows differ in their settings");
  }
}

}  // namespace

ResultTable ResultTable::read(const Path& path) {
  const CsvTable csv = read_csv(path);
  for (const char* column : {"backend", "variant", "stage", "status", "median_ms"}) {
    if (contains(csv.columns, column)) continue;
    throw bad_input(fmt::format("{}: not a table of results: it has no comma-separated column '{}'",
                                path.string(), column));
  }
  ResultTable table(csv.columns);
  for (const Row& row : csv.rows) table.append(table.position_of(row), row);
  within(path.string(), [&] { std::ranges::for_each(table.cases(), require_whole); });
  return table;
}

const std::vector<Row>* ResultTable::find(const Row& identity) const {
  const auto found = positions_.find(case_key(identity, columns_));
  return found == positions_.end() ? nullptr : &cases_[found->second];
}

void ResultTable::put(std::vector<Row> rows) {
  const std::size_t position = position_of(rows.at(0));
  cases_[position].clear();
  texts_[position].clear();
  for (Row& row : rows) append(position, std::move(row));
}

void ResultTable::erase_if(const std::function<bool(const Row&)>& predicate) {
  positions_.clear();
  texts_.clear();
  for (std::vector<Row>& rows : std::exchange(cases_, {})) {
    if (!predicate(rows.front())) put(std::move(rows));
  }
}

void ResultTable::move_to_end(const std::vector<Row>& identities) {
  std::vector<std::size_t> ranks(cases_.size());
  for (std::size_t rank = 0; rank < identities.size(); ++rank) {
    const auto found = positions_.find(case_key(identities[rank], columns_));
    if (found != positions_.end()) ranks[found->second] = rank + 1;
  }
  std::vector<std::size_t> order(cases_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t position) { return ranks[position]; });

  auto old_cases = std::exchange(cases_, {});
  auto old_texts = std::exchange(texts_, {});
  std::vector<std::size_t> new_positions(order.size());
  for (const std::size_t position : order) {
    new_positions[position] = cases_.size();
    cases_.push_back(std::move(old_cases[position]));
    texts_.push_back(std::move(old_texts[position]));
  }
  for (auto& [key, position] : positions_) position = new_positions[position];
}

std::vector<Row> ResultTable::rows() const {
  std::vector<Row> all;
  for (const std::vector<Row>& rows : cases_) all.insert(all.end(), rows.begin(), rows.end());
  return all;
}

std::string ResultTable::text() const {
  return format_csv({.columns = columns_}) + join(texts_, "");
}

std::size_t ResultTable::position_of(const Row& identity) {
  const auto [entry, added] = positions_.emplace(case_key(identity, columns_), cases_.size());
  if (added) {
    cases_.emplace_back();
    texts_.emplace_back();
  }
  return entry->second;
}

void ResultTable::append(std::size_t position, Row row) {
  texts_[position] += format_row(row, columns_);
  cases_[position].push_back(std::move(row));
}

}  // namespace triptych
