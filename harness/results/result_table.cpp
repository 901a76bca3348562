#include "harness/results/result_table.hpp"

#include <fmt/core.h>

#include "algorithms/text.hpp"
#include "harness/results/rows.hpp"

namespace triptych {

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
  for (const Row& row : csv.rows) {
    if (cell(row, "status") == "ok" && !to_number(cell(row, "median_ms"))) {
      throw bad_input(fmt::format("{}: the median_ms '{}' is not a number", path.string(),
                                  cell(row, "median_ms")));
    }
    table.rows_of(row).push_back(row);
  }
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
