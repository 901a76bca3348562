#include "harness/report/markdown.hpp"

#include <algorithm>

#include "algorithms/text.hpp"

namespace triptych {
namespace {

// In UTF-8 characters.
std::size_t width_of(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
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

}  // namespace

std::string escape_markdown(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    if (contains(std::string_view("\\`*_[]<>|&"), letter)) escaped += '\\';
    escaped += letter == '\n' ? ' ' : letter;
  }
  return escaped;
}

std::string markdown_table(const std::vector<Cells>& rows, std::size_t text_columns) {
  std::vector<Cells> lines = rows;
  for (Cells& line : lines) std::ranges::transform(line, line.begin(), escape_markdown);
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
