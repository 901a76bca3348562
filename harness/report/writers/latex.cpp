#include "harness/report/writers/latex.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "backends/embedded.hpp"
#include "backends/extent.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

constexpr std::size_t kRowsPerPage = 40;
constexpr std::int64_t kMaxNumberColumns = 9;  // More would shrink the type too far.

// Braces also keep a [ or * from being read as part of the \\ before it.
std::string escape_letter(char letter) {
  static const std::map<char, const char*> commands{
      {'\\', "textbackslash"}, {'~', "textasciitilde"},  {'^', "textasciicircum"},
      {'<', "textless"},       {'>', "textgreater"},     {'|', "textbar"},
      {'`', "textasciigrave"}, {'\'', "textquotesingle"}};
  if (commands.contains(letter)) return fmt::format("\\{}{{}}", commands.at(letter));
  if (letter == '"') return R"(\UseTextSymbol{T1}{\textquotedbl})";
  if (contains(std::string_view("{}$&#_%"), letter)) return {'\\', letter};
  if (contains(std::string_view("[]*"), letter)) return {'{', letter, '}'};
  return {letter};
}

std::string escape_latex(const std::string& plain) {
  std::string text;
  for (const char letter : printable(plain)) {
    const bool ligature = (letter == '-' || letter == ',') && text.ends_with(letter);
    text += (ligature ? R"(\kern0pt )" : "") + escape_letter(letter);
  }
  return text;
}

// What follows a comma goes on a line of its own, which keeps columns narrow.
std::string header_cell(const std::string& plain) {
  std::string lines = replace_all(escape_latex(plain), ", ", R"(,\\)");
  if (lines == escape_latex(plain)) return lines;
  return fmt::format(R"(\begin{{tabular}}[b]{{@{{}}r@{{}}}}{}\end{{tabular}})", lines);
}

std::string latex_row(const Cells& cells, std::string (*format)(const std::string&)) {
  std::string text = "   ";
  for (std::size_t i = 0; i < cells.size(); ++i) text += (i == 0 ? " " : " & ") + format(cells[i]);
  return text + " \\\\\n";
}

std::string table_float(const Table& table, std::span<const Cells> rows, bool continued) {
  std::string columns(table.rows.front().size(), 'r');
  std::fill_n(columns.begin(), std::min(table.text_columns, columns.size()), 'l');
  std::string body;
  for (const Cells& row : rows) body += latex_row(row, escape_latex);
  const std::string detail = continued ? "continued" : table.detail;
  const std::string caption = table.title + (detail.empty() ? "" : " (" + detail + ")");
  std::string text(embedded_file("plots/templates/table.tex"));
  // Escaped text contains no <, so it cannot be mistaken for a placeholder.
  text = replace_all(text, "<caption>", escape_latex(caption));
  text = replace_all(text, "<label>", continued ? "" : "\\label{tab:" + table.name + "}");
  text = replace_all(text, "<columns>", columns);
  text = replace_all(text, "<header>\n", latex_row(table.rows.front(), header_cell));
  return replace_all(text, "<body>\n", body);
}

// Splits the numeric columns evenly among several tables, each of which repeats the text columns.
std::vector<Table> split_if_wide(const Table& table) {
  const std::int64_t text = table.text_columns;
  const std::int64_t numbers = std::ssize(table.rows.front()) - text;
  if (numbers <= kMaxNumberColumns) return {table};
  const std::int64_t share = ceil_div(numbers, ceil_div(numbers, kMaxNumberColumns));
  std::vector<Table> parts;
  for (std::int64_t first = 0; first < numbers; first += share) {
    for (Cells& row : parts.emplace_back(table).rows) {
      row.resize(text + std::min(first + share, numbers));
      row.erase(row.begin() + text, row.begin() + text + first);
    }
  }
  return parts;
}

std::string itemize(const std::string& lead, const std::vector<std::string>& items) {
  std::string text = escape_latex(lead) + "\n\\begin{itemize}\n";
  for (const std::string& item : items) text += "  \\item " + item + "\n";
  return text + "\\end{itemize}\n";
}

struct Latex {
  std::string operator()(const Heading& heading) const {
    if (heading.level > 1) return "\\section*{" + escape_latex(heading.text) + "}\n";
    return "{\\LARGE\\bfseries " + escape_latex(heading.text) + "\\par}\n";
  }

  std::string operator()(const Paragraph& paragraph) const {
    return escape_latex(paragraph.text) + "\n";
  }

  std::string operator()(List list) const {
    std::ranges::transform(list.items, list.items.begin(), escape_latex);
    return itemize(list.lead, list.items);
  }

  std::string operator()(const Table& table) const {
    return "\\input{tables/" + table.name + "}\n";
  }

  std::string operator()(const Verdicts& block) const {
    std::vector<std::string> items;
    for (const Verdict& verdict : block.verdicts) {
      items.push_back(fmt::format("{} \\textbf{{{}}}: {}.", escape_latex(verdict.claim),
                                  block.ruling(verdict), escape_latex(verdict.evidence)));
    }
    return itemize(block.lead, items);
  }

  std::string operator()(const Drawing& drawing) const {
    return "\\drawing{figures/" + drawing.name + ".pdf}\n";
  }
};

}  // namespace

std::string to_latex(const Table& table) {
  std::string text;
  for (const Table& part : split_if_wide(table)) {
    for (auto rest = std::span(part.rows).subspan(1); !rest.empty();) {
      const std::span<const Cells> page = rest.first(std::min(kRowsPerPage, rest.size()));
      text += table_float(part, page, !text.empty());
      rest = rest.subspan(page.size());
    }
  }
  return text;
}

std::string to_latex(const Document& document) {
  std::string text(embedded_file("plots/templates/preamble.tex"));
  text += "\\begin{document}\n\n";
  for (const Block& block : document) text += std::visit(Latex{}, block) + "\n";
  return text + "\\end{document}\n";
}

}  // namespace triptych
