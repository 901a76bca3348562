// Tables that fit the grammar, but may mean something else. Each of these throws `bad_input` with
// the cause and what settles it.
#pragma once

#include <span>
#include <vector>

#include "harness/tables/table_header.hpp"

namespace triptych {

// A table, with the text that its values came from.
struct ParsedTable {
  NumberTable numbers;
  Fields cells;   // one for each value
  Fields labels;  // each row's first field
  std::size_t width = 0;

  [[nodiscard]] std::size_t rows() const { return labels.size(); }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return numbers.values[row * width + column];
  }
};

// A row of totals, or a mark that may be a thousands separator.
void refuse_ambiguous_values(const ParsedTable& table);
// In a table without a header, a first row or column that may only number the others.
void refuse_pandas_labels(const ParsedTable& table, const std::vector<ColumnSpec>& columns);
// Two columns where one is wanted, which may be one with decimal commas.
void refuse_unnamed_pair(const ParsedTable& table, const std::vector<ColumnSpec>& columns);
// A title that gives the columns a unit or an order, which only a header can.
void refuse_header_like_titles(std::span<const Line> titles, const NumberTable& table,
                               const std::vector<ColumnSpec>& columns);

}  // namespace triptych
