#include "harness/report/writers/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/report/lettering.hpp"

namespace triptych {
namespace {

std::size_t width_of(const std::string& text) {
  const Letters letters = letters_of(text);
  return letters.size() + std::ranges::count_if(letters, is_full_width);
}

std::vector<std::size_t> column_widths(const std::vector<Cells>& rows) {
  std::vector<std::size_t> widths;
  for (const Cells& row : rows) {
    widths.resize(std::max(widths.size(), row.size()), 3);
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  return widths;
}

std::string pad(const std::string& text, std::size_t width, bool flush_left) {
  const std::string padding(width - width_of(text), ' ');
  return flush_left ? text + padding : padding + text;
}

std::string escape_markdown(std::string text) {
  std::string escaped;
  for (const char letter : printable(std::move(text))) {
    if (contains(std::string_view("\\`*_[]<>|&~$#"), letter)) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string grid(std::vector<Cells> lines, std::size_t text_columns) {
  const std::vector<std::size_t> widths = column_widths(lines);
  Cells rule;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    rule.push_back(std::string(widths[i] - 1, '-') + (i < text_columns ? '-' : ':'));
  }
  lines.insert(lines.begin() + 1, rule);

  std::string text;
  for (const Cells& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      text += "| " + pad(line[i], widths[i], i < text_columns) + " ";
    }
    text += "|\n";
  }
  return text;
}

// Each block ends in a line feed, or is empty.
struct Markdown {
  std::string (*escape)(std::string);
  bool has_links;
  int sections = 0;

  std::string operator()(const Heading& heading) {
    const bool has_anchor = has_links && heading.level == 2;
    const std::string anchor = has_anchor ? fmt::format("<a id=\"s{}\"></a>\n\n", ++sections) : "";
    return fmt::format("{}{} {}\n", anchor, std::string(heading.level, '#'), escape(heading.text));
  }

  std::string operator()(const Contents& contents) const {
    if (!has_links) return "";
    std::string text = "**Contents**\n\n";
    for (std::size_t i = 0; i < contents.titles.size(); ++i) {
      text += fmt::format("{0}. [{1}](#s{0})\n", i + 1, escape(contents.titles[i]));
    }
    return text;
  }

  std::string operator()(const Paragraph& paragraph) const { return escape(paragraph.text) + "\n"; }

  std::string operator()(const List& list) const {
    std::string text = escape(list.lead) + "\n\n";
    for (const std::string& item : list.items) text += fmt::format("- {}\n", escape(item));
    return text;
  }

  std::string operator()(const Table& table) const {
    std::vector<Cells> lines = table.printed_rows();
    for (Cells& line : lines) std::ranges::transform(line, line.begin(), escape);
    const std::string detail = table.detail.empty() ? "" : " (" + escape(table.detail) + ")";
    return fmt::format("**{}**{}\n\n{}", escape(table.title), detail,
                       grid(lines, table.text_columns));
  }

  std::string operator()(const Verdicts& block) const {
    std::string text = escape(block.lead) + "\n\n";
    for (const Verdict& verdict : block.verdicts) {
      text += fmt::format("- {}\n  **{}**: {}.\n", escape(verdict.heading()), block.ruling(verdict),
                          escape(verdict.evidence));
    }
    return text;
  }

  std::string operator()(const Drawing& drawing) const {
    if (!has_links) return "";
    return fmt::format("![{}](figures/{}.svg)\n", escape(drawing.caption.title), drawing.name);
  }
};

std::string render(const Document& document, Markdown markdown) {
  std::vector<std::string> blocks;
  for (const Block& block : document) blocks.push_back(std::visit(markdown, block));
  return join(blocks, "\n");
}

}  // namespace

std::string to_markdown(const Document& document) {
  return render(document, {escape_markdown, true});
}

std::string to_terminal(const Document& document) {
  return render(document, {printable, false});
}

std::string plain_table(const std::vector<Cells>& rows, const std::string& indent) {
  const std::vector<std::size_t> widths = column_widths(rows);
  std::string text;
  for (const Cells& row : rows) {
    std::string line = indent;
    for (std::size_t i = 0; i < row.size(); ++i) line += pad(row[i], widths[i] + 2, true);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace triptych
