// A report's contents, independent of the format. All text is plain, and each writer escapes it.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "harness/report/analysis/verdict.hpp"
#include "harness/report/figures/drawing.hpp"

namespace triptych {

using Cells = std::vector<std::string>;

struct Heading {
  int level = 1;  // 1 is the title, and 2 a section
  std::string text;
};

// The table of contents: the title of every section, in order.
struct Contents {
  std::vector<std::string> titles;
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
  std::size_t text_columns = 0;  // the leading, left-aligned columns; numbers follow
  bool is_grouped = false;       // Successive rows share their first cells.

  // In a grouped table, only a group's first row keeps its first cell. A page that sorts needs all.
  [[nodiscard]] std::vector<Cells> printed_rows() const;
};

struct Verdicts {
  std::string lead;
  std::string qualifier;  // appended to every outcome: "at quick scale"
  std::vector<Verdict> verdicts;

  // "Does not hold at quick scale"
  [[nodiscard]] std::string ruling(const Verdict& verdict) const;
};

using Block = std::variant<Heading, Contents, Paragraph, List, Table, Verdicts, Drawing>;
using Document = std::vector<Block>;

struct Section {
  std::string title;
  Document body;                   // without its heading
  Document brief;                  // what a terminal shows of it
  std::vector<Verdicts> verdicts;  // of a study: those on each of its runs
};

// Leaves out blocks with nothing in them.
void append(const Document& blocks, Document& document);

// Replaces each control character with a space, since the formats treat them differently.
std::string printable(std::string text);

}  // namespace triptych
