// A report on disk, from stored runs alone:
//
//   report.html, report.md, report.tex   the same contents
//   tables/NAME.tex, .md                 each table
//   figures/NAME.svg, .png, .pdf         each figure at a page's width, with its .csv and .gp
//   figures/column/                      the same at a column's width, each with a float in .tex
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
  // For a terminal: the whole report, its summary, and the gist of each table of results.
  std::string text;
  std::string summary;
  std::map<std::string, std::string> briefs;  // by the table's name
  std::vector<std::string> warnings;          // about missing shards, figures and fonts
};

// `baseline` names a series, over which the report also shows speed-ups.
Report write_report(const std::vector<StoredRun>& runs, const Path& out,
                    const std::vector<Algorithm>& algorithms, const std::string& baseline = "");

}  // namespace triptych
