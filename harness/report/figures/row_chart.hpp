// A chart with a labelled row for each value: bars, stacked bars, or dots.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/measure/statistics.hpp"
#include "harness/report/figures/sheet.hpp"

namespace triptych {

struct RowMark {
  double value = 0;
  std::optional<Interval> interval;
  std::string text;  // to its right
  std::string colour;
  int point_type = 7;
  std::vector<double> parts;  // of a stacked bar: one for each entry of the legend
};

struct ChartRow {
  std::string label;
  std::vector<std::optional<RowMark>> marks;  // by panel
  bool starts_group = false;
};

struct RowChart {
  std::string value_label;
  std::vector<std::string> panels{""};  // their titles
  std::vector<ChartRow> rows;
  std::vector<LegendEntry> legend;
  std::optional<double> reference;  // a value that gets a line
  bool has_dots = false;    // on a logarithmic axis, where a bar's length would mean nothing
  bool are_shares = false;  // in per cent, so that no tick lies beyond 100

  [[nodiscard]] std::vector<RowMark> marks() const;
  // Whether the least value would be lost on a linear axis.
  [[nodiscard]] bool is_too_wide_for_bars() const;
};

// At least one.
Lines label_lines(const ChartRow& row, const Sheet& sheet);

void add_row_chart(const RowChart& chart, Sheet& sheet);

}  // namespace triptych
