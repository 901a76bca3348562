// A stored run's rows, for a client that does its own analysis.
#pragma once

#include "algorithms/algorithm.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

using NamedTables = std::vector<std::pair<std::string, CsvTable>>;

// One for each sweep, study or tuning. A study's table gets the column `series`, and has a case's
// rows once for each series that it is in.
NamedTables flat_tables(const StoredRun& run, const std::vector<Algorithm>& algorithms);

// Those of the `stored` tables' rows whose cases are among the `wanted`.
NamedTables only_cases_of(NamedTables stored, const NamedTables& wanted);

}  // namespace triptych
