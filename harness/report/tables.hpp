// A study's tables, with measured beside published.
#pragma once

#include <string>

#include "harness/report/findings.hpp"

namespace triptych {

// In Markdown. Rows, columns and tables with nothing in them are left out.
std::string render_tables(const Findings& findings, const TableSpec& spec);

}  // namespace triptych
