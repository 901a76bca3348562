// A text table whose header says which columns matter. They may come in any order, and the others
// may hold anything.
#pragma once

#include "harness/io/array_file.hpp"
#include "harness/io/table_text.hpp"

namespace triptych {

// The named ones of `columns`, in their order. Nothing if no line names all that are required.
std::optional<TableFile> parse_named_table(const std::vector<Line>& lines,
                                           const std::vector<ColumnSpec>& columns);

// Throws `bad_input` if the title of a table so wide is a header that lacks a required column.
void refuse_partial_header(const Line& title, std::int64_t width,
                           const std::vector<ColumnSpec>& columns);

}  // namespace triptych
