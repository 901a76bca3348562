// A text table of numbers, as people, scripts and spreadsheets write them.
//
// Fields part at semicolons, tabs, commas or spaces, and may be quoted. Titles and column names
// above the numbers, blank lines and comments after # are skipped. A comma is a decimal mark
// wherever it cannot be the separator.
#pragma once

#include <string>

#include "harness/io/array_file.hpp"

namespace triptych {

// Under a header that names the `columns`, it takes just those. Otherwise it takes all, by
// position. An error names the line.
TableFile parse_number_table(const std::string& text, const std::vector<ColumnSpec>& columns = {});

}  // namespace triptych
