#include "harness/results/result_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "algorithms/text.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

// A table that was edited by hand must not pass for one with other results.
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

CsvTable read_csv(const Path& path) {
  const std::string text = read_text(path);
  return within(path.string(), [&] { return parse_csv(text); });
}

ResultTable ResultTable::read(const Path& path) {
  const CsvTable csv = read_csv(path);
  for (const char* column : {"backend", "variant", "stage", "status", "median_ms"}) {
    if (contains(csv.columns, column)) continue;
    throw bad_input(fmt::format("{}: not a table of results: between its commas is no column '{}'",
                                path.string(), column));
  }
  ResultTable table(csv.columns);
  for (const Row& row : csv.rows) table.rows_of(row).push_back(row);
  within(path.string(), [&] { std::ranges::for_each(table.cases(), require_whole); });
  return table;
}

const std::vector<Row>* ResultTable::find(const Row& identity) const {
  const auto found = positions_.find(case_key(identity, columns_));
  return found == positions_.end() ? nullptr : &cases_[found->second];
}

void ResultTable::put(std::vector<Row> rows) {
  std::vector<Row>& place = rows_of(rows.at(0));
  place = std::move(rows);
}

void ResultTable::erase_if(const std::function<bool(const Row&)>& is_such) {
  positions_.clear();
  for (std::vector<Row>& rows : std::exchange(cases_, {})) {
    if (!is_such(rows.front())) put(std::move(rows));
  }
}

CsvTable ResultTable::to_csv() const {
  CsvTable csv{.columns = columns_};
  for (const std::vector<Row>& rows : cases_) {
    csv.rows.insert(csv.rows.end(), rows.begin(), rows.end());
  }
  return csv;
}

std::vector<Row>& ResultTable::rows_of(const Row& identity) {
  const auto [position, added] = positions_.emplace(case_key(identity, columns_), cases_.size());
  if (added) cases_.emplace_back();
  return cases_[position->second];
}

}  // namespace triptych
