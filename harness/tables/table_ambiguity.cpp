#include "harness/tables/table_ambiguity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

// Two terms prove nothing: 270 is the sum of 0, 90 and 180.
bool ends_with_sums(const ParsedTable& table) {
  const std::size_t last = table.rows() - 1;
  bool has_evidence = false;
  for (std::size_t column = 0; column < table.width; ++column) {
    double sum = 0;
    int terms = 0;
    for (std::size_t row = 0; row < last; ++row) {
      sum += table.at(row, column);
      if (table.at(row, column) != 0) ++terms;
    }
    if (std::abs(sum - table.at(last, column)) > 1e-6 * std::abs(sum) + 1e-9) return false;
    has_evidence = has_evidence || (terms > 2 && std::abs(sum) > 1e-6);
  }
  return has_evidence;
}

void refuse_totals(const ParsedTable& table) {
  constexpr std::array kLabels{"total", "totals",   "total:", "grand total",
                               "sum",   "subtotal", "mean",   "average"};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const bool is_last = row + 1 == table.rows();
    if (contains(kLabels, to_lower(table.labels[row])) || (is_last && ends_with_sums(table))) {
      throw bad_input(table.numbers.place_of(row) +
                      " seems to be a total of the rows above it; remove it");
    }
  }
}

// As in 1,234.
bool may_separate_thousands(std::string_view cell, char mark) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell.front() != '0' && !contains(cell, 'e');
}

void refuse_thousands(const ParsedTable& table) {
  const auto has_comma = [](const std::string& cell) { return contains(cell, ','); };
  const auto has_decimal_comma = [&](const std::string& cell) {
    return has_comma(cell) && !may_separate_thousands(cell, ',');
  };
  if (std::ranges::none_of(table.cells, has_comma)) return;
  const bool comma_is_decimal = std::ranges::any_of(table.cells, has_decimal_comma) ||
                                std::ranges::all_of(table.cells, has_comma);
  for (std::size_t i = 0; i < table.cells.size(); ++i) {
    if (!may_separate_thousands(table.cells[i], comma_is_decimal ? '.' : ',')) continue;
    throw bad_input(
        fmt::format("{}: the mark in '{}' may separate thousands or decimals; save the table with "
                    "decimal points and no other marks",
                    table.numbers.place_of(i / table.width), table.cells[i]));
  }
}

// Whether `count` cells, `stride` apart, are 0, 1, 2 and so on.
bool counts_from_zero(const Fields& cells, std::size_t count, std::size_t stride) {
  for (std::size_t i = 0; i < count; ++i) {
    if (cells[i * stride] != std::to_string(i)) return false;
  }
  return true;
}

// Many columns start with 0. The 0 may be a header if it is formatted differently from the whole
// numbers below it, or if it alone breaks an even spacing.
bool zero_stands_apart(const ParsedTable& table) {
  const std::span<const std::string> rest = std::span(table.cells).subspan(1);
  const auto has_point = [](const std::string& cell) { return contains(cell, '.'); };
  const auto is_whole = [](const std::string& cell) { return cell.ends_with(".0"); };
  if (std::ranges::all_of(rest, has_point) && std::ranges::any_of(rest, is_whole)) return true;
  if (table.rows() < 4) return false;
  const double step = table.at(2, 0) - table.at(1, 0);
  const auto is_in_step = [&](std::size_t row) {
    return std::abs(table.at(row, 0) - table.at(row - 1, 0) - step) <= 0.25 * std::abs(step);
  };
  for (std::size_t row = 2; row < table.rows(); ++row) {
    if (!is_in_step(row)) return false;
  }
  return !is_in_step(1);
}

// Rejects a title such as `# lengths in nm`, but not `wavelength 1064 nm`.
void refuse_unit_in(const Line& title, const Fields& words, const ColumnSpec& column) {
  if (column.units.empty() || std::ranges::any_of(words, stands_for_a_number)) return;
  for (const std::string& word : words) {
    if (scale_of(word, column).value_or(1) == 1) continue;
    throw bad_input(fmt::format("line {} mentions {}; give a unit in a header, as in `{} ({})`",
                                title.number, word, column.names.front(), word));
  }
}

// Rejects a title such as `# y x of the traps`.
void refuse_order_in(const Line& title, const Fields& words,
                     const std::vector<ColumnSpec>& columns) {
  if (TableHeader(title).first_missing(columns) != nullptr) return;
  if (std::ranges::count_if(columns, &ColumnSpec::required) < 2) return;
  std::size_t place = 0;
  for (const std::string& word : words) {
    const auto is_named = [&](const ColumnSpec& column) { return contains(column.names, word); };
    const auto named = std::ranges::find_if(columns, is_named);
    if (named == columns.end() || std::cmp_equal(named - columns.begin(), place++)) continue;
    throw bad_input(fmt::format(
        "line {} seems to name the columns; leave just one name for each in it", title.number));
  }
}

}  // namespace

void refuse_ambiguous_values(const ParsedTable& table) {
  refuse_thousands(table);
  refuse_totals(table);
}

void refuse_pandas_labels(const ParsedTable& table, const std::vector<ColumnSpec>& columns) {
  if (table.rows() < 2) return;
  if (counts_from_zero(table.cells, table.width, 1) &&
      (table.width > 1 || zero_stands_apart(table))) {
    throw bad_input(table.numbers.place_of(0) +
                    " may be a header of numbers, as pandas writes it. If so, remove it; if it is "
                    "a row, write its 0 as 0.0");
  }
  const auto has_fraction = [](const std::string& cell) {
    return contains(cell, '.') || contains(cell, ',');
  };
  if (!columns.empty() && table.width > 2 && std::ranges::any_of(table.cells, has_fraction) &&
      counts_from_zero(table.cells, table.rows(), table.width)) {
    throw bad_input("its first column may only count the rows; name the columns in a header");
  }
}

void refuse_unnamed_pair(const ParsedTable& table, const std::vector<ColumnSpec>& columns) {
  if (columns.size() != 1 || table.width != 2 || table.rows() < 2) return;
  throw bad_input(fmt::format(
      "it has two columns, or one with decimal commas; a header says which: `index,{0}` or `{0}`",
      columns.front().names.front()));
}

void refuse_header_like_titles(std::span<const Line> titles, const NumberTable& table,
                               const std::vector<ColumnSpec>& columns) {
  if (columns.empty()) return;
  for (const Line& title : titles) {
    const Fields words = name_words(title.text + " " + title.comment, columns.front().item);
    if (table.names.empty()) refuse_order_in(title, words, columns);
    if (!join(table.header_units, "").empty()) continue;
    for (const ColumnSpec& column : columns) refuse_unit_in(title, words, column);
  }
}

}  // namespace triptych
