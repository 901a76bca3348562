#include "harness/report/writers/latex_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "backends/embedded.hpp"
#include "backends/support/text.hpp"
#include "harness/report/lettering.hpp"
#include "harness/report/writers/latex_text.hpp"

namespace triptych {
namespace {

// Widths are in the ems of width_in_ems(). At 8 pt, Latin Modern takes about 7 pt for one.
constexpr double kPageEms = 480 / 7.0;
constexpr double kColumnEms = 240 / 7.0;  // A wider table spans both columns of a paper.
constexpr double kPaddingEms = 8 / 7.0;
constexpr double kHeaderEms = 7;       // A header may make its column this wide before it wraps.
constexpr double kMinTextShare = 0.4;  // of the page, which text keeps however many numbers follow
constexpr double kRounding = 1e-6;
constexpr std::size_t kLinesPerFloat = 56;

struct TableColumn {
  std::size_t index;
  double ems;
  bool is_text;
};
using TableColumns = std::vector<TableColumn>;

double width_with_padding(std::span<const TableColumn> columns) {
  double ems = 0;
  for (const TableColumn& column : columns) ems += column.ems + kPaddingEms;
  return ems;
}

TableColumn natural_column(const Table& table, std::size_t index) {
  const std::string& header = table.rows.front()[index];
  double ems = std::min(width_in_ems(header), kHeaderEms);
  for (const std::string& word : split_words(header)) ems = std::max(ems, width_in_ems(word));
  for (const Cells& row : std::span(table.rows).subspan(1)) {
    ems = std::max(ems, width_in_ems(row[index]));
  }
  return {index, ems + kRounding, index < table.text_columns};
}

void narrow_the_widest(TableColumns& columns, double room) {
  constexpr double kMinEms = 3;
  while (width_with_padding(columns) > room) {
    TableColumn& widest = *std::ranges::max_element(columns, {}, &TableColumn::ems);
    if (widest.ems <= kMinEms) return;
    widest.ems -= 0.5;
  }
}

// Divides the numbers evenly among as few tables as hold them. Each repeats the text columns.
std::vector<TableColumns> columns_of_parts(const Table& table) {
  TableColumns text;
  TableColumns numbers;
  for (std::size_t index = 0; index < table.rows.front().size(); ++index) {
    (index < table.text_columns ? text : numbers).push_back(natural_column(table, index));
  }
  const double number_ems = width_with_padding(numbers);
  narrow_the_widest(text, std::max(kPageEms - number_ems, kMinTextShare * kPageEms));
  const double room = kPageEms - width_with_padding(text);
  const double share = number_ems / std::max(1.0, std::ceil(number_ems / room - kRounding));

  std::vector<TableColumns> parts{text};
  double used = 0;
  for (const TableColumn& column : numbers) {
    if (used > 0 && (used >= share || used + column.ems + kPaddingEms > room + kRounding)) {
      parts.push_back(text);
      used = 0;
    }
    parts.back().push_back(column);
    used += column.ems + kPaddingEms;
  }
  return parts;
}

struct TypesetRow {
  std::string latex;
  std::size_t lines = 1;
};

// `anchor` aligns the cells by their top lines, 't', or by their bottom lines, 'b'.
TypesetRow typeset(const Cells& cells, const TableColumns& columns, char anchor) {
  TypesetRow row{.latex = "   "};
  for (const TableColumn& column : columns) {
    Lines lines = wrap(letters_of(cells[column.index]), column.ems);
    std::ranges::transform(lines, lines.begin(), escape_latex);
    row.lines = std::max(row.lines, lines.size());
    row.latex += &column == &columns.front() ? " " : " & ";
    row.latex += lines.size() < 2
                     ? join(lines, "")
                     : fmt::format(R"(\begin{{tabular}}[{}]{{@{{}}{}@{{}}}}{}\end{{tabular}})",
                                   anchor, column.is_text ? 'l' : 'r', join(lines, R"(\\)"));
  }
  row.latex += " \\\\\n";
  return row;
}

bool has_wrapped_cell(const Table& table, const TableColumns& columns) {
  return std::ranges::any_of(std::span(table.rows).subspan(1), [&](const Cells& row) {
    return typeset(row, columns, 't').lines > 1;
  });
}

// Where cells wrap, a little space tells the rows apart.
std::vector<std::string> bodies_by_page(const Table& table, const TableColumns& columns) {
  const std::string separator = has_wrapped_cell(table, columns) ? "    \\addlinespace[2pt]\n" : "";
  const std::vector<Cells> shown = table.printed_rows();
  std::vector<std::string> bodies(1);
  std::size_t lines = 0;
  for (std::size_t i = 1; i < shown.size(); ++i) {
    TypesetRow row = typeset(shown[i], columns, 't');
    if (lines > 0 && lines + row.lines > kLinesPerFloat) {
      bodies.emplace_back();
      lines = 0;
      row = typeset(table.rows[i], columns, 't');
    }
    bodies.back() += (lines > 0 ? separator : "") + row.latex;
    lines += row.lines;
  }
  return bodies;
}

std::string table_float(const Table& table, const TableColumns& columns, const std::string& body,
                        bool is_continued) {
  std::string alignments;
  for (const TableColumn& column : columns) alignments += column.is_text ? 'l' : 'r';
  const std::string detail = is_continued ? "continued" : table.detail;
  const std::string caption = table.title + (detail.empty() ? "" : " (" + detail + ")");
  std::string text(embedded_file("plots/templates/table.tex"));
  // Escaped text contains no <, so it cannot be mistaken for a placeholder.
  const bool is_wide = width_with_padding(columns) > kColumnEms;
  text = replace_all(text, "<float>", is_wide ? "table*" : "table");
  text = replace_all(text, "<caption>", escape_latex(caption));
  text = replace_all(text, "<label>", is_continued ? "" : "\\label{tab:" + table.name + "}");
  text = replace_all(text, "<columns>", alignments);
  text = replace_all(text, "<header>\n", typeset(table.rows.front(), columns, 'b').latex);
  return replace_all(text, "<body>\n", body);
}

}  // namespace

std::string to_latex(const Table& table) {
  std::string text;
  for (const TableColumns& columns : columns_of_parts(table)) {
    for (const std::string& body : bodies_by_page(table, columns)) {
      text += table_float(table, columns, body, !text.empty());
    }
  }
  return with_its_macros(text);
}

}  // namespace triptych
