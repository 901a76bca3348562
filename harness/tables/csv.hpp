// CSV with a header line, as RFC 4180 has it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/system/file.hpp"

namespace triptych {

using Row = std::map<std::string, std::string>;

// Empty where the row has no such column.
std::string cell(const Row& row, const std::string& column);
// 0 where there is no number.
double number_in(const Row& row, const std::string& column);

struct CsvTable {
  std::vector<std::string> columns;
  std::vector<Row> rows;
};

// Text that a spreadsheet would run as a formula gets an apostrophe in front, and loses it again
// in parse_csv.
std::string format_csv(const CsvTable& table);
// One line of format_csv().
std::string format_row(const Row& row, const std::vector<std::string>& columns);
// Lines that start with # are comments. Throws `bad_input` for a row of another length.
CsvTable parse_csv(std::string_view text);
// An error names the file.
CsvTable read_csv(const Path& path);

// The fields of each line, unquoted.
std::vector<std::vector<std::string>> parse_records(std::string_view text, char separator);

}  // namespace triptych
