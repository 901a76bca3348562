// A figure that is ready to draw at either size, and its numbers as a table.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/report/figures/sheet.hpp"
#include "harness/system/file.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {

struct Caption {
  std::string title;
  std::string subtitle;
  std::string footnote;
  std::string hardware;

  // "Title (subtitle)"
  [[nodiscard]] std::string heading() const;
  // The footnote and the hardware, as sentences.
  [[nodiscard]] std::string notes() const;
};

struct Drawing {
  std::string name;  // of its files
  Caption caption;
  std::function<void(Sheet&)>
      fill;  // adds the legend and panels; empty if there is nothing to draw
  CsvTable data;

  // A gnuplot script that holds its own data. At a page's size, the caption is part of the figure.
  // At a column's, it is left to the paper that prints it.
  [[nodiscard]] std::string script(const Paper& paper) const;
};

// Where the figures of one size are, in a report's folder of figures.
Path folder_of_size(const Path& figures, FigureSize size);

// Writes NAME.csv, and for each size NAME.gp and the SVG, PNG and PDF, unless they are up to date.
// If gnuplot is needed and missing, writes no images and returns false.
bool draw(const Drawing& drawing, const Path& figures, std::vector<std::string>& warnings);

}  // namespace triptych
