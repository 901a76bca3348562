// A figure that is ready to draw: a gnuplot script that holds its own data, and that data as a
// table.
#pragma once

#include <string>

#include "harness/system/file.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {

struct Drawing {
  std::string name;  // of its files
  std::string title;
  std::string script;  // empty where there is nothing to draw
  CsvTable data;
};

// Writes NAME.gp, NAME.csv, and the SVG, PNG and PDF unless they are up to date. If gnuplot is
// needed and missing, writes only the first two and returns false.
bool draw(const Drawing& drawing, const Path& folder);

}  // namespace triptych
