// A study's tables, with machines side by side and measured beside published.
#pragma once

#include "harness/report/analysis/findings.hpp"
#include "harness/report/document.hpp"

namespace triptych {

// Rows, columns and tables with nothing in them are left out.
Document make_tables(const Findings& findings, const TableSpec& spec);

}  // namespace triptych
