// A text table of numbers: any titles, perhaps a header, and rows. docs/commands.md states the
// grammar.
#pragma once

#include <string>

#include "algorithms/common/inputs.hpp"

namespace triptych {

struct TableFile {
  NumberTable table;
  std::vector<std::string> warnings;
};

inline constexpr std::int64_t kMaxTableBytes = 64 * kMebibyte;
inline constexpr std::int64_t kMaxTableLines = 1'000'000;

// If a header names the `columns`, reads only those. Otherwise reads all columns by position. An
// error names the line.
TableFile parse_number_table(const std::string& text, const std::vector<ColumnSpec>& columns = {});

// What parse_number_table() makes of a header line and these rows, of shape (rows, columns),
// without the time that it takes to spell and parse them.
TableFile under_header(const std::string& header, const NumberTable& rows,
                       const std::vector<ColumnSpec>& columns);

}  // namespace triptych
