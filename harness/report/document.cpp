#include "harness/report/document.hpp"

#include <algorithm>
#include <cctype>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

struct IsEmpty {
  bool operator()(const Heading& /*heading*/) const { return false; }
  bool operator()(const Contents& contents) const { return contents.titles.empty(); }
  bool operator()(const Paragraph& paragraph) const { return paragraph.text.empty(); }
  bool operator()(const List& list) const { return list.items.empty(); }
  bool operator()(const Table& table) const { return table.rows.size() < 2; }
  bool operator()(const Verdicts& verdicts) const { return verdicts.verdicts.empty(); }
  bool operator()(const Drawing& drawing) const { return !drawing.fill; }
};

}  // namespace

std::vector<Cells> Table::printed_rows() const {
  std::vector<Cells> printed = rows;
  for (std::size_t i = 2; is_grouped && i < rows.size(); ++i) {
    if (rows[i].front() == rows[i - 1].front()) printed[i].front().clear();
  }
  return printed;
}

std::string Verdicts::ruling(const Verdict& verdict) const {
  std::string words = join({to_string(verdict.outcome), qualifier}, " ");
  words.front() = static_cast<char>(std::toupper(words.front()));
  return words;
}

void append(const Document& blocks, Document& document) {
  for (const Block& block : blocks) {
    if (!std::visit(IsEmpty{}, block)) document.push_back(block);
  }
}

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, ' ');
  return text;
}

}  // namespace triptych
