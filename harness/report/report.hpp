// report.md and its figures, from stored runs alone.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "harness/io/file.hpp"

namespace triptych {

struct Report {
  Path path;
  std::string text;
  std::map<std::string, std::string> summaries;  // for a terminal, by the table's name
  std::vector<std::string> warnings;             // about figures that could not be drawn
};

Report write_report(const std::vector<Path>& runs, const Path& out,
                    const std::vector<Algorithm>& algorithms);

}  // namespace triptych
