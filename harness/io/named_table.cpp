#include "harness/io/named_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "algorithms/text.hpp"
#include "harness/io/table_header.hpp"

namespace triptych {
namespace {

using Fields = std::vector<std::string>;

bool any_names(const Fields& fields, const ColumnSpec& column) {
  return std::ranges::any_of(fields,
                             [&](const std::string& field) { return names(field, column); });
}

// The first that is required and not named, or null.
const ColumnSpec* find_missing(const Fields& fields, const std::vector<ColumnSpec>& columns) {
  const auto missing = std::ranges::find_if(columns, [&](const ColumnSpec& column) {
    return column.required && !any_names(fields, column);
  });
  return missing == columns.end() ? nullptr : &*missing;
}

// A title may mention the names too, so it is the last such line above the data.
const Line* find_header(const std::vector<Line>& lines, const std::vector<ColumnSpec>& columns) {
  const Line* header = nullptr;
  for (const Line& line : lines) {
    const Fields words = loose_words(without_comment(line.text));
    const bool only_numbers =
        std::ranges::all_of(words, [](const auto& word) { return to_number(word).has_value(); });
    if (!words.empty() && (only_numbers || (header != nullptr && is_data(words)))) break;
    if (find_missing(header_fields(line.text), columns) == nullptr) header = &line;
  }
  return header;
}

// Words between spaces that outnumber a row's fields, and are not all names, are a sentence.
bool is_prose(const Line& header, const Line& row, const std::vector<ColumnSpec>& columns) {
  if (header.text.find_first_of(";,\t") != std::string::npos) return false;
  const Fields fields = header_fields(header.text);
  const auto is_name = [&](const std::string& field) {
    return std::ranges::any_of(columns,
                               [&](const ColumnSpec& column) { return names(field, column); });
  };
  return fields.size() > loose_words(row.text).size() && !std::ranges::all_of(fields, is_name);
}

// R leaves the column of its rows' quoted names out of the header.
Line with_row_names(Line header, const Line& row) {
  const bool quoted = header.text.starts_with('"') && row.text.starts_with('"');
  if (quoted && fields_of(row.text, ' ').size() == fields_of(header.text, ' ').size() + 1) {
    header.text.insert(0, "row ");
  }
  return header;
}

// A label may start with # too.
std::vector<std::string> doubts_of_comments(std::span<const Line> lines) {
  std::vector<std::string> doubts;
  for (const Line& line : lines) {
    const Fields words = loose_words(line.text);
    if (!loose_words(without_comment(line.text)).empty() || words.size() < 3 || !is_data(words))
      continue;
    doubts.push_back(
        fmt::format("line {} is skipped as a comment: {:.60}", line.number, line.text));
  }
  return doubts;
}

class RowReader {
 public:
  RowReader(const Line& header, const std::vector<ColumnSpec>& columns, char separator)
      : header_line_(header.number), fields_(header_fields(header.text)), separator_(separator) {
    if (separator == ' ') std::erase(fields_, "");
    within(fmt::format("line {}", header_line_), [&] {
      for (const ColumnSpec& column : columns) pick(column);
      require_units_on_all();
    });
  }

  [[nodiscard]] TableFile read(std::span<const Line> rows) const {
    NumberTable table{.shape = {std::ssize(rows)}};
    if (picks_.size() > 1) table.shape.push_back(std::ssize(picks_));
    for (const Pick& each : picks_) table.names.push_back(each.name);
    for (const Line& row : rows) {
      const std::vector<double> values =
          within(fmt::format("line {}", row.number), [&] { return values_in(row.text); });
      table.values.insert(table.values.end(), values.begin(), values.end());
      table.lines.push_back(row.number);
    }
    return {table, ignored()};
  }

 private:
  struct Pick {
    std::string name;
    std::size_t place;
    double scale;
    bool lacks_unit;
  };

  void pick(const ColumnSpec& column) {
    const std::string& name = column.names.front();
    for (std::size_t place = 0; place < fields_.size(); ++place) {
      if (!names(fields_[place], column)) continue;
      if (!picks_.empty() && picks_.back().name == name) {
        throw bad_input(fmt::format("both '{}' and '{}' name the column {}",
                                    fields_[picks_.back().place], fields_[place], name));
      }
      picks_.push_back({name, place, scale_of(fields_[place], column),
                        !column.units.empty() && !has_unit(fields_[place])});
    }
  }

  // In `x, y (mm)`, the unit may be meant for both.
  void require_units_on_all() const {
    const auto bare = std::ranges::find(picks_, true, &Pick::lacks_unit);
    const auto scaled =
        std::ranges::find_if(picks_, [](const Pick& each) { return each.scale != 1; });
    if (bare == picks_.end() || scaled == picks_.end()) return;
    throw bad_input(fmt::format("'{}' has a unit, so '{}' needs one too", fields_[scaled->place],
                                fields_[bare->place]));
  }

  // A # may start a comment, or be part of a label.
  [[nodiscard]] std::vector<double> values_in(const std::string& row) const {
    try {
      return values_among(fields_of(without_comment(row), separator_));
    } catch (const Error&) {
      if (!contains(row, '#')) throw;
      return values_among(fields_of(row, separator_));
    }
  }

  [[nodiscard]] std::vector<double> values_among(Fields cells) const {
    while (cells.size() > fields_.size() && cells.back().empty()) cells.pop_back();
    // Between spaces, there is no telling which field of a short row is missing.
    if (cells.size() > fields_.size() || (cells.size() < fields_.size() && separator_ == ' ')) {
      const bool split_numbers = separator_ == ',' && cells.size() > fields_.size();
      throw bad_input(fmt::format("it has {}, but the header on line {} has {}{}",
                                  counted(cells.size(), "field"), header_line_, fields_.size(),
                                  split_numbers ? "; decimal commas need another separator" : ""));
    }
    cells.resize(fields_.size());
    std::vector<double> values;
    for (const auto& [name, place, scale, lacks_unit] : picks_) {
      if (cells[place].empty()) throw bad_input("it has no value for " + name);
      const std::optional<double> number = number_of(cells[place]);
      if (!number) throw bad_input(fmt::format("'{}' is not a number", cells[place]));
      values.push_back(*number * scale);
    }
    return values;
  }

  // One of them may be a misspelt name.
  [[nodiscard]] std::vector<std::string> ignored() const {
    Fields others = fields_;
    for (const Pick& each : picks_) others[each.place].clear();
    const std::string list = join(others, "', '");
    if (list.empty()) return {};
    return {fmt::format("these columns are ignored: '{}'", list)};
  }

  int header_line_;
  Fields fields_;
  char separator_;
  std::vector<Pick> picks_;
};

// Those that the rows may have, the likeliest first.
std::vector<char> separators_for(const Line& header, const Line& row) {
  std::vector<char> separators;
  for (const std::string& text : {header.text, without_comment(row.text)}) {
    for (const char separator : {';', '\t'}) {
      if (contains(text, separator) && contains(row.text, separator)) {
        add_once(separators, separator);
      }
    }
  }
  const bool one_column = header_fields(header.text).size() == 1;
  if (contains(row.text, ',') && !one_column) separators.push_back(',');
  separators.push_back(' ');
  return separators;
}

// The first under which the first row can be read. Any fault after that is its row's own.
char choose_separator(const Line& header, const Line& row, const std::vector<ColumnSpec>& columns) {
  const std::vector<char> separators = separators_for(header, row);
  const auto fitting = std::ranges::find_if(separators, [&](char separator) {
    try {
      return !RowReader(header, columns, separator).read({&row, 1}).table.values.empty();
    } catch (const Error&) {
      return false;
    }
  });
  return fitting == separators.end() ? separators.front() : *fitting;
}

}  // namespace

std::optional<TableFile> parse_named_table(const std::vector<Line>& lines,
                                           const std::vector<ColumnSpec>& columns) {
  const Line* header = columns.empty() ? nullptr : find_header(lines, columns);
  if (header == nullptr) return std::nullopt;
  std::vector<Line> rows(lines.begin() + header->number, lines.end());
  std::erase_if(rows,
                [](const Line& row) { return loose_words(without_comment(row.text)).empty(); });
  if (rows.empty())
    throw bad_input(fmt::format("it has no row under its header on line {}", header->number));

  if (is_prose(*header, rows.front(), columns)) return std::nullopt;

  const Line named = with_row_names(*header, rows.front());
  TableFile file =
      RowReader(named, columns, choose_separator(named, rows.front(), columns)).read(rows);
  std::ranges::move(doubts_of_comments(std::span(lines).subspan(header->number)),
                    std::back_inserter(file.warnings));
  return file;
}

void refuse_partial_header(const Line& title, std::int64_t width,
                           const std::vector<ColumnSpec>& columns) {
  const Fields fields = header_fields(title.text);
  const ColumnSpec* missing = find_missing(fields, columns);
  const bool as_wide =
      std::ssize(fields) == width || std::ssize(fields) - std::ranges::count(fields, "") == width;
  if (missing == nullptr || !as_wide) return;

  bool is_header =
      width > 1 && without_comment(title.text).find_first_of(";,\t") != std::string::npos;
  for (const ColumnSpec& column : columns) {
    for (const std::string& field : fields)
      is_header = is_header || starts_with_name(field, column);
  }
  if (is_header) {
    throw bad_input(
        fmt::format("line {} names no column {}", title.number, missing->names.front()));
  }
}

}  // namespace triptych
