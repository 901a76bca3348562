#include "harness/report/analysis/flat_tables.hpp"

#include <set>

#include "backends/support/text.hpp"
#include "harness/report/analysis/findings.hpp"
#include "harness/results/rows.hpp"
#include "harness/results/stored_kernels.hpp"

namespace triptych {
namespace {

// A case that no point comes to any more, as after an edit of the study, has no series.
CsvTable with_series(const ResultTable& table, const Findings& findings) {
  CsvTable flat{table.columns()};
  flat.columns.insert(flat.columns.begin(), kSeriesAxis);
  std::map<std::string, std::vector<std::string>> labels;
  for (const Settings& point : findings.study.points()) {
    const std::vector<Row>* rows = findings.runs.front().find(point);
    if (rows != nullptr)
      add_once(labels[case_key(rows->front(), table.columns())], point.text(kSeriesAxis));
  }
  for (const std::vector<Row>& rows : table.cases()) {
    std::vector<std::string> own = labels[case_key(rows.front(), table.columns())];
    if (own.empty()) own.emplace_back();
    for (const std::string& label : own) {
      for (const Row& row : rows) flat.rows.emplace_back(row)[kSeriesAxis] = label;
    }
  }
  return flat;
}

}  // namespace

NamedTables flat_tables(const StoredRun& run, const std::vector<Algorithm>& algorithms) {
  const std::vector<Algorithm> all = with_stored_kernels(algorithms, {run});
  NamedTables tables;
  for (const TableRecord& record : run.manifest().tables) {
    const ResultTable table = run.table(record.name);
    if (record.is_study()) {
      tables.emplace_back(record.name, with_series(table, read_study({record, {&run}}, all)));
    } else {
      tables.emplace_back(record.name, CsvTable{table.columns(), table.rows()});
    }
  }
  return tables;
}

NamedTables only_cases_of(NamedTables stored, const NamedTables& wanted) {
  NamedTables kept;
  for (const auto& [name, cases] : wanted) {
    const auto table = std::ranges::find(stored, name, &NamedTables::value_type::first);
    if (table == stored.end()) continue;
    const std::vector<std::string>& columns = cases.columns;
    std::set<std::string> keys;
    for (const Row& row : cases.rows) keys.insert(case_key(row, columns));
    std::erase_if(table->second.rows,
                  [&](const Row& row) { return !keys.contains(case_key(row, columns)); });
    kept.push_back(*table);
  }
  return kept;
}

}  // namespace triptych
