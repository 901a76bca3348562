#include "harness/io/number_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "algorithms/text.hpp"
#include "backends/error.hpp"
#include "harness/io/named_table.hpp"
#include "harness/io/table_text.hpp"

namespace triptych {
namespace {

struct Lines {
  std::vector<Line> titles;
  std::vector<Line> data;
};

Lines sort_lines(const std::vector<Line>& all) {
  Lines lines;
  for (const Line& raw : all) {
    const Line line{raw.number, trim(without_comment(raw.text))};
    const std::vector<std::string> words = loose_words(line.text);
    if (words.empty()) continue;
    (lines.data.empty() && !is_data(words) ? lines.titles : lines.data).push_back(line);
  }
  return lines;
}

// One line of names is what a table has. Anything more might be a damaged row.
std::vector<std::string> doubts_about(const std::vector<Line>& titles) {
  std::vector<std::string> doubts;
  for (const Line& title : titles) {
    if (titles.size() == 1 && title.text.find_first_of("0123456789") == std::string::npos) break;
    doubts.push_back(
        fmt::format("line {} is skipped as a title: {:.60}", title.number, title.text));
  }
  return doubts;
}

// Empty fields at either end are a spreadsheet's margins.
std::vector<std::string> split_fields(const std::string& line, char separator) {
  std::vector<std::string> fields = fields_of(line, separator);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  while (!fields.empty() && fields.front().empty()) fields.erase(fields.begin());
  return fields;
}

// Whether a comma can be nothing but a decimal mark: each lies within one number, and they do not
// cut the lines into columns of numbers.
bool has_decimal_commas(const std::vector<Line>& lines) {
  const std::size_t width = split_fields(lines.front().text, ',').size();
  bool even_columns = true;
  for (const Line& line : lines) {
    for (const std::string& word : split_fields(line.text, ' ')) {
      const bool one_number = number_of(word).has_value();
      if (!one_number || word.ends_with(',')) return false;
    }
    const bool spaced = split_words(line.text).size() > 1;
    if (spaced || split_fields(line.text, ',').size() != width) even_columns = false;
  }
  return !even_columns;
}

char choose_separator(const std::vector<Line>& lines) {
  const auto occurs = [&](char letter) {
    return std::ranges::any_of(lines,
                               [&](const Line& line) { return contains(line.text, letter); });
  };
  if (occurs(';')) return ';';
  return occurs(',') && !has_decimal_commas(lines) ? ',' : ' ';
}

}  // namespace

TableFile parse_number_table(const std::string& text, const std::vector<ColumnSpec>& columns) {
  const std::vector<Line> all = lines_of(text);
  if (std::optional<TableFile> named = parse_named_table(all, columns)) return *named;
  const auto [titles, lines] = sort_lines(all);
  if (lines.empty()) throw bad_input("it has no line that starts with a number");
  const char separator = choose_separator(lines);
  const std::int64_t width = std::ssize(split_fields(lines.front().text, separator));

  if (const int first = lines.front().number; first > 1)
    refuse_partial_header(all[first - 2], width, columns);

  NumberTable table{.shape = {std::ssize(lines)}};
  if (width > 1) table.shape.push_back(width);
  for (const Line& line : lines) {
    const std::vector<std::string> fields = split_fields(line.text, separator);
    if (std::ssize(fields) != width) {
      throw bad_input(fmt::format("line {} has {}, but line {} has {}", line.number,
                                  counted(fields.size(), "field"), lines.front().number, width));
    }
    for (const std::string& field : fields) {
      const auto number = number_of(field);
      if (!number) {
        throw bad_input(fmt::format("line {}: '{}' is not a number", line.number, field));
      }
      table.values.push_back(*number);
    }
    table.lines.push_back(line.number);
  }
  return {table, doubts_about(titles)};
}

}  // namespace triptych
