// A report's contents, apart from any format. All of its text is plain, whoever wrote it, and each
// format keeps it so.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "harness/report/analysis/verdict.hpp"
#include "harness/report/figures/drawing.hpp"

namespace triptych {

using Cells = std::vector<std::string>;

struct Heading {
  int level = 1;  // the title; 2 is a section
  std::string text;
};

struct Paragraph {
  std::string text;
};

struct List {
  std::string lead;
  std::vector<std::string> items;
};

struct Table {
  std::string name;  // of its file, once it is in a report
  std::string title;
  std::string detail;
  std::vector<Cells> rows;       // the header first
  std::size_t text_columns = 0;  // These come first, flush left, and numbers after them.
};

struct Verdicts {
  std::string lead;
  std::string qualifier;  // of every outcome: "at quick scale"
  std::vector<Verdict> verdicts;

  // "Does not hold at quick scale"
  [[nodiscard]] std::string ruling(const Verdict& verdict) const;
};

using Block = std::variant<Heading, Paragraph, List, Table, Verdicts, Drawing>;
using Document = std::vector<Block>;

struct Section {
  std::string title;
  Document body;   // without its heading
  Document brief;  // what a terminal shows of it
};

// Leaves out blocks with nothing in them.
void append(const Document& blocks, Document& document);

// With a space for each control character, since those mean something else in every format.
std::string printable(std::string text);

}  // namespace triptych
