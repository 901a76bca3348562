#include "harness/tables/csv.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

using Record = std::vector<std::string>;

// Ignores apostrophes that the text starts with, so that decoding can always remove exactly one.
bool needs_apostrophe(const std::string& text) {
  const std::string bare = text.substr(std::min(text.find_first_not_of('\''), text.size()));
  return bare.find_first_of("=+-@\t\r") == 0 && !to_number(bare);
}

std::string encode(std::string text) {
  if (needs_apostrophe(text)) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string decode(const std::string& field) {
  return field.starts_with('\'') && needs_apostrophe(field.substr(1)) ? field.substr(1) : field;
}

std::string format_record(Record fields) {
  std::ranges::transform(fields, fields.begin(), encode);
  return fmt::format("{}\n", fmt::join(fields, ","));
}

}  // namespace

std::string cell(const Row& row, const std::string& column) {
  const auto found = row.find(column);
  return found == row.end() ? "" : found->second;
}

double number_in(const Row& row, const std::string& column) {
  return to_number(cell(row, column)).value_or(0);
}

std::string format_csv(const CsvTable& table) {
  std::string text = format_record(table.columns);
  for (const Row& row : table.rows) text += format_row(row, table.columns);
  return text;
}

std::string format_row(const Row& row, const std::vector<std::string>& columns) {
  Record fields;
  for (const std::string& column : columns) fields.push_back(cell(row, column));
  return format_record(fields);
}

std::vector<Record> parse_records(std::string_view text, char separator) {
  std::vector<Record> records{Record(1)};
  bool quoted = false;
  char previous = '\0';
  for (const char letter : text) {
    if (letter == '"') {
      quoted = !quoted;
      if (quoted && previous == '"') records.back().back() += '"';
    } else if (letter == separator && !quoted) {
      records.back().emplace_back();
    } else if (letter == '\n' && !quoted) {
      records.emplace_back(1);
    } else {
      records.back().back() += letter;
    }
    previous = letter;
  }
  return records;
}

CsvTable parse_csv(std::string_view text) {
  CsvTable table;
  int line = 0;
  for (const Record& record : parse_records(text, ',')) {
    ++line;
    if (join(record, "").empty() || record.front().starts_with('#')) continue;
    if (table.columns.empty()) {
      table.columns = record;
      continue;
    }
    if (record.size() != table.columns.size()) {
      throw bad_input(fmt::format("line {} has {} between commas, but the header has {}", line,
                                  counted(record.size(), "field"), table.columns.size()));
    }
    Row& row = table.rows.emplace_back();
    for (std::size_t i = 0; i < record.size(); ++i) row[table.columns[i]] = decode(record[i]);
  }
  return table;
}

CsvTable read_csv(const Path& path) {
  const std::string text = read_text(path);
  return within(path.string(), [&] { return parse_csv(text); });
}

}  // namespace triptych
