#include "harness/tables/number_table.hpp"

#include <fmt/core.h>

#include <fmt/ranges.h>
#include <algorithm>

#include "backends/error.hpp"
#include "backends/support/text.hpp"
#include "harness/system/file.hpp"
#include "harness/tables/table_ambiguity.hpp"

namespace triptych {
namespace {

using ColumnSpecs = std::vector<ColumnSpec>;

struct TableParts {
  std::vector<Line> titles;
  TableHeader header;  // without names, if there is none
  bool picks_by_name = false;
  std::vector<Line> rows;
};

bool is_number(const std::string& word) {
  return number_of(word).has_value();
}

bool is_all_numbers(const Line& line) {
  const Fields words = words_of(line.text);
  return !words.empty() && std::ranges::all_of(words, is_number);
}

// A damaged row must be refused, and not skipped as a title. `Views: 90` is a title.
bool is_like_a_row(const Line& line) {
  const Fields words = words_of(line.text);
  return !words.empty() && line.text.find_first_of(":=") == std::string::npos &&
         2 * std::ranges::count_if(words, stands_for_a_number) >= std::ssize(words);
}

// The last line above the rows that names the columns. Under it, rows may hold text too.
const Line* find_named_header(const std::vector<Line>& lines, const ColumnSpecs& columns) {
  const Line* header = nullptr;
  for (const Line& line : lines) {
    const bool has_number = std::ranges::any_of(words_of(line.text), is_number);
    if (columns.empty() || is_all_numbers(line) || (header != nullptr && has_number)) break;
    const TableHeader candidate(line);
    if (candidate.first_missing(columns) == nullptr &&
        std::ranges::none_of(candidate.names, is_number)) {
      header = &line;
    }
  }
  return header;
}

TableParts split_at(const std::vector<Line>& lines, std::vector<Line>::const_iterator first_row) {
  TableParts parts{.titles = {lines.begin(), first_row}, .rows = {first_row, lines.end()}};
  std::erase_if(parts.rows, [](const Line& row) { return words_of(row.text).empty(); });
  if (parts.rows.empty()) throw bad_input("it has no row of numbers");
  return parts;
}

// A space-separated line is a sentence, not a header, if it has more words than a row has fields
// and they are not all column names.
bool is_sentence(const TableHeader& header, const Line& row, const ColumnSpecs& columns) {
  const auto is_name = [&](const std::string& word) {
    return std::ranges::any_of(columns, std::bind_front(names_column, word));
  };
  if (header.separator != ' ' || header.names.size() == 1) return false;
  if (columns.size() == 1 && is_number(trim(row.text))) return true;
  return header.names.size() > words_of(row.text).size() &&
         !std::ranges::all_of(header.names, is_name);
}

// pandas names its columns 0, 1, 2 and so on, and its index not at all.
bool is_indexed_pandas_header(const Line& line, const Line& next) {
  const TableHeader header(line);
  for (std::size_t place = 1; place < header.names.size(); ++place) {
    if (header.names[place] != std::to_string(place - 1)) return false;
  }
  return header.names.size() > 1 && header.names.front().empty() &&
         !next.text.starts_with(header.separator);
}

TableParts find_parts(const std::vector<Line>& lines, const ColumnSpecs& columns) {
  if (const Line* line = find_named_header(lines, columns)) {
    TableParts parts = split_at(lines, lines.begin() + line->number);
    parts.titles.pop_back();
    parts.header = TableHeader(*line);
    parts.picks_by_name = true;
    if (!is_sentence(parts.header, parts.rows.front(), columns)) return parts;
  }
  auto first = std::ranges::find_if(lines, is_all_numbers);
  if (first == lines.end()) first = std::ranges::find_if(lines, is_like_a_row);
  while (first != lines.begin() && is_like_a_row(*std::prev(first))) --first;
  TableParts parts = split_at(lines, first);
  if (parts.rows.size() > 1 && is_indexed_pandas_header(*first, parts.rows[1])) {
    parts.header = TableHeader(*first);
    parts.rows.erase(parts.rows.begin());
  } else if (!parts.titles.empty()) {
    parts.header = TableHeader(parts.titles.back());
  }
  return parts;
}

// Whether each comma lies within one number, and they do not cut the rows into even columns.
bool has_decimal_commas(const std::vector<Line>& rows) {
  bool even_columns = true;
  const std::size_t width = fields_of(rows.front().text, ',').size();
  for (const Line& row : rows) {
    const Fields words = fields_of(row.text, ' ');
    for (const std::string& word : words) {
      const bool at_an_end = word.starts_with(',') || word.ends_with(',');
      if (contains(word, ',') && (at_an_end || !is_number(word))) return false;
    }
    even_columns = even_columns && words.size() == 1 && fields_of(row.text, ',').size() == width;
  }
  return !even_columns;
}

char separator_of(const TableParts& parts) {
  const std::string& first = parts.rows.front().text;
  const TableHeader& header = parts.header;
  const auto name_count = std::ssize(header.names) - std::ranges::count(header.names, "");
  // Several tabs may line up one column.
  const auto fits_white_space = [&](const Line& row) {
    const Fields fields = fields_of(row.text, ' ');
    return std::ssize(fields) == name_count && std::ranges::all_of(fields, is_number);
  };
  if (header.separator == '\t' && contains(first, '\t'))
    return std::ranges::all_of(parts.rows, fits_white_space) ? ' ' : '\t';
  if (header.separator == ',' && parts.picks_by_name && contains(first, ',')) return ',';
  if (contains(first, ';')) return ';';
  const bool one_name = header.names.size() == 1 && parts.picks_by_name;
  if (one_name && std::ranges::all_of(parts.rows, fits_white_space)) return ' ';
  return contains(first, ',') && !has_decimal_commas(parts.rows) ? ',' : ' ';
}

// The first columns are left out if they are empty, or an index, which the header leaves unnamed.
std::size_t left_margin(const Fields& names, const std::vector<Line>& rows, char separator) {
  const auto margin_of = [](const Fields& fields) {
    return std::ranges::find_if_not(fields, &std::string::empty) - fields.begin();
  };
  auto margin = std::ssize(rows.front().text);
  for (const Line& row : rows) margin = std::min(margin, margin_of(fields_of(row.text, separator)));
  return std::max(margin, margin_of(names));
}

// Under unrelated names, columns are read by position. A header that has only some of the required
// names is an error.
void refuse_partial_header(const TableHeader& header, const ColumnSpecs& columns) {
  if (std::ranges::none_of(columns, &ColumnSpec::required)) return;
  if (header.names.empty() || is_number(header.names.back())) return;
  bool is_header = header.separator != ' ' && header.names.size() > 1;
  for (const std::string& name : header.names) {
    const Fields words = name_words(name, columns.front().item);
    for (const ColumnSpec& column : columns)
      is_header = is_header || (!words.empty() && contains(column.names, words.front()));
  }
  const ColumnSpec* missing = header.first_missing(columns);
  if (!is_header || missing == nullptr) return;
  throw bad_input(
      fmt::format("line {} names no column {}", header.line_number, missing->names.front()));
}

std::vector<std::string> ignored_columns(Fields names, const std::vector<NamedColumn>& picked) {
  for (const NamedColumn& column : picked) names[column.place].clear();
  const std::string list = join(names, "', '");
  if (list.empty()) return {};
  return {fmt::format("these columns are ignored: '{}'", list)};
}

std::string as_text(const NumberTable& table) {
  const std::size_t width = table.shape.back();
  std::string text;
  for (std::size_t first = 0; first < table.values.size(); first += width)
    text += fmt::format("{}\n", fmt::join(std::span(table.values).subspan(first, width), ","));
  return text;
}

class RowReader {
 public:
  RowReader(const TableParts& parts, const ColumnSpecs& columns)
      : separator_(separator_of(parts)), by_name_(parts.picks_by_name), header_(parts.header) {
    const Line& first = parts.rows.front();
    const Fields cells = fields_of(first.text, separator_);
    Fields& names = header_.names;
    if (separator_ == ' ') std::erase(names, "");
    // R leaves the column of its rows' quoted names out of the header.
    const bool has_row_names = first.text.starts_with('"') && separator_ == ' ' && !names.empty();
    if (has_row_names && cells.size() == names.size() + 1) names.insert(names.begin(), "");
    if (by_name_) {
      picked_ = within(fmt::format("line {}", header_.line_number),
                       [&] { return pick_columns(names, columns); });
    } else {
      pick_by_position(parts.rows, cells.size(), columns);
    }
    width_ = by_name_ ? names.size() : cells.size();
    width_line_ = by_name_ ? header_.line_number : first.number;
  }

  [[nodiscard]] ParsedTable read(const std::vector<Line>& rows) const {
    ParsedTable table{.numbers = {.shape = {std::ssize(rows)}}, .width = picked_.size()};
    if (table.width > 1) table.numbers.shape.push_back(std::ssize(picked_));
    for (const NamedColumn& column : picked_) {
      if (!by_name_) break;
      table.numbers.names.push_back(column.name);
      table.numbers.header_units.push_back(column.unit);
    }
    for (const Line& row : rows) {
      within(fmt::format("line {}", row.number), [&] { append(row.text, table); });
      table.numbers.lines.push_back(row.number);
    }
    return table;
  }

  [[nodiscard]] bool has_header() const { return !header_.names.empty(); }

  [[nodiscard]] std::vector<std::string> warnings() const {
    return by_name_ ? ignored_columns(header_.names, picked_) : std::vector<std::string>();
  }

 private:
  void pick_by_position(const std::vector<Line>& rows, std::size_t width,
                        const ColumnSpecs& columns) {
    Fields& names = header_.names;
    const bool same_separator = separator_ != ' ' && separator_ == header_.separator;
    const bool is_title = names.size() < width || (names.size() > width && !same_separator);
    if (is_title) names.clear();
    refuse_partial_header(header_, columns);
    for (std::size_t place = left_margin(names, rows, separator_); place < width; ++place)
      picked_.push_back({.name = fmt::format("column {}", place + 1), .place = place});
    if (picked_.empty()) throw bad_input("it has no column of numbers");
  }

  void append(const std::string& row, ParsedTable& table) const {
    if (std::ranges::count(row, '"') % 2 != 0) throw bad_input("a quote is not closed");
    Fields cells = fields_of(row, separator_);
    // Between spaces, there is no telling which field of a short row is missing.
    if (cells.size() > width_ || (cells.size() < width_ && separator_ == ' ')) {
      const bool split_number = separator_ == ',' && cells.size() > width_;
      throw bad_input(fmt::format(
          "it has {}, but line {} has {}{}", counted(cells.size(), "field"), width_line_, width_,
          split_number ? "; with decimal commas or thousands marks, save it with semicolons" : ""));
    }
    cells.resize(width_);
    for (const NamedColumn& column : picked_) {
      const std::string& cell = cells[column.place];
      if (cell.empty()) throw bad_input("it has no value for " + column.name);
      const std::optional<double> number = number_of(cell);
      if (!number) {
        const bool may_be_title = table.rows() == 0 && !by_name_;
        throw bad_input(fmt::format("'{:.60}' is not a number{}", cell,
                                    may_be_title ? "; if the line is a title, put # first" : ""));
      }
      table.numbers.values.push_back(*number * column.scale);
      table.cells.push_back(cell);
    }
    table.labels.push_back(cells.front());
  }

  char separator_;
  bool by_name_;
  TableHeader header_;
  std::vector<NamedColumn> picked_;
  std::size_t width_ = 0;
  int width_line_ = 0;  // the line that set `width_`
};

}  // namespace

TableFile parse_number_table(const std::string& text, const ColumnSpecs& columns) {
  if (std::ranges::count(text, '\n') > kMaxTableLines)
    throw bad_input(fmt::format("it has more than {} lines, the limit", kMaxTableLines));
  const TableParts parts = find_parts(lines_of(text), columns);
  const RowReader reader(parts, columns);
  ParsedTable table = reader.read(parts.rows);
  refuse_ambiguous_values(table);
  if (!reader.has_header()) refuse_pandas_labels(table, columns);
  if (!parts.picks_by_name) refuse_unnamed_pair(table, columns);
  refuse_header_like_titles(parts.titles, table.numbers, columns);
  return {std::move(table.numbers), reader.warnings()};
}

TableFile under_header(const std::string& header, const NumberTable& rows,
                       const ColumnSpecs& columns) {
  const TableHeader line(lines_of(header).front());
  const std::size_t width = rows.shape.back();
  if (columns.empty() || line.names.size() != width || line.first_missing(columns) != nullptr)
    return parse_number_table(header + as_text(rows), columns);

  const std::vector<NamedColumn> picked = pick_columns(line.names, columns);
  NumberTable table{.shape = {rows.shape.front()}};
  if (picked.size() > 1) table.shape.push_back(std::ssize(picked));
  for (const NamedColumn& column : picked) {
    table.names.push_back(column.name);
    table.header_units.push_back(column.unit);
  }
  for (std::size_t first = 0; first < rows.values.size(); first += width) {
    for (const NamedColumn& column : picked)
      table.values.push_back(rows.values[first + column.place] * column.scale);
  }
  return {std::move(table), ignored_columns(line.names, picked)};
}

}  // namespace triptych
