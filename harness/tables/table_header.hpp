// The columns that a line of names stands for: `x`, `"X (µm)"`, `x_nm`, `Trap X position`.
#pragma once

#include <string>
#include <vector>

#include "algorithms/common/inputs.hpp"
#include "harness/tables/table_text.hpp"

namespace triptych {

// A line above a table's rows, taken as the names of columns. It may stand behind # or %.
struct TableHeader {
  TableHeader() = default;
  explicit TableHeader(const Line& line);

  // The first of the `columns` that a header must name and this does not, or null.
  [[nodiscard]] const ColumnSpec* first_missing(const std::vector<ColumnSpec>& columns) const;

  int line_number = 0;
  char separator = ' ';
  Fields names;
};

struct NamedColumn {
  std::string name;  // the canonical name
  std::size_t place = 0;
  std::string unit;
  double scale = 1;
};

// The `columns` that `names` contains, in the order of `columns`. Throws `bad_input` for a name
// that is repeated or seems misspelt, and for an unsupported unit.
std::vector<NamedColumn> pick_columns(const Fields& names, const std::vector<ColumnSpec>& columns);

// Whether the field names that column, in any unit.
bool names_column(const std::string& field, const ColumnSpec& column);
// Splits a name into lower-case words, with µ as u. Drops punctuation, `item`, and fillers such as
// `position`.
Fields name_words(std::string text, const std::string& item);
// What a value in that unit is multiplied by, if the column has such a unit.
std::optional<double> scale_of(const std::string& unit, const ColumnSpec& column);

}  // namespace triptych
