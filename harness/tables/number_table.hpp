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

}  // namespace triptych
