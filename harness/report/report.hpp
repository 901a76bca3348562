// A report on disk, from stored runs alone:
//
//   report.html, report.md, report.tex   the same contents
//   tables/NAME.tex                      each table
//   figures/NAME.svg, .png, .pdf         each figure, with its .csv and .gp
//   NAME.csv                             the joined results of a run in shards
#pragma once

#include <map>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/results/stored_run.hpp"

namespace triptych {

struct Report {
  Path page;
  // For a terminal: the whole report, and a summary of each table.
  std::string text;
  std::map<std::string, std::string> summaries;  // by the table's name
  std::vector<std::string> warnings;             // about missing shards and figures
};

Report write_report(const std::vector<StoredRun>& runs, const Path& out,
                    const std::vector<Algorithm>& algorithms);

}  // namespace triptych
