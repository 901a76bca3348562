#include "harness/report/figures/heat_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "backends/support/text.hpp"
#include "harness/report/figures/gnuplot.hpp"
#include "harness/report/figures/scale.hpp"
#include "harness/results/rows.hpp"
#include "harness/tune/lattice.hpp"

namespace triptych {
namespace {

using Cell = std::pair<int, int>;
using Dimensions = std::vector<Lattice::Dimension>;

Cell cell_of(const Lattice& lattice, const Settings& knobs) {
  const std::vector<int> place = lattice.place(knobs);
  return {place.front(), place.size() > 1 ? place[1] : 0};
}

std::string outline(const Cell& cell, const char* line) {
  return fmt::format(
      "set object rectangle center {}, {} size 0.96, 0.92 front fillstyle empty border rgb 'black' "
      "{}\n",
      cell.first, cell.second, line);
}

// As many decimals as fit the cell. In the narrowest, the colour alone shows the ratio.
std::string ratio_text(double ratio, double cell_width) {
  for (int decimals = ratio < 10 ? 2 : 0; decimals >= 0; --decimals) {
    std::string text = fmt::format("{:.{}f}", ratio, decimals);
    if (Sheet::kNoteSize * width_in_ems(text) < 0.92 * cell_width) return text;
  }
  return "";
}

// The columns are x, y, the time over the best, and its text.
std::string cell_data(const HeatMap& map, const Lattice& lattice, double cell_width) {
  std::map<Cell, double> fastest;
  double best = std::numeric_limits<double>::infinity();
  for (const auto& [knobs, ms, status, throttled] : map.candidates) {
    if (ms <= 0) continue;
    double& known = fastest.emplace(cell_of(lattice, knobs), ms).first->second;
    known = std::min(known, ms);
    best = std::min(best, ms);
  }
  std::string data;
  for (const auto& [cell, ms] : fastest) {
    data += fmt::format("{} {} {:.6g} \"{}\"\n", cell.first, cell.second, ms / best,
                        ratio_text(ms / best, cell_width));
  }
  return gnuplot::data_block("$cells", data);
}

// The backend's colour fades out by 1.5 times the best.
std::string plot_cells(Backend backend) {
  return fmt::format(
      "unset border\nunset grid\nunset colorbox\nset tics scale 0\nset cbrange [0:1]\n"
      "set palette defined (0 '{}', 1 '#eeeeee')\n"
      "fade(ratio) = ratio >= 1.5 ? 1 : sqrt(log(ratio) / log(1.5))\n{}",
      gnuplot::colour_of(backend),
      gnuplot::plot({"$cells using 1:2:(0.48):(0.46):(fade($3)) with boxxyerror "
                     "fillstyle transparent solid 0.7 noborder linecolor palette",
                     fmt::format("$cells using 1:2:4 with labels font ',{}'", Sheet::kNoteSize)}));
}

void add_heat_map(const HeatMap& map, const Lattice& lattice, Sheet& sheet) {
  constexpr double kCellHeight = 15;
  constexpr double kMaxCellWidth = 60;
  const Dimensions& dimensions = lattice.dimensions();
  const Lattice::Dimension& across = dimensions.front();
  const Lattice::Dimension upward =
      dimensions.size() > 1 ? dimensions[1] : Lattice::Dimension{.values = {""}};
  const auto columns = static_cast<double>(across.values.size());
  const double height = kCellHeight * static_cast<double>(upward.values.size());

  const Scale y = scale_for_names(upward.values, INFINITY, sheet);
  const double left = sheet.room_for_y_label(upward.label, height) + y.room_beside(sheet);
  Grid grid = sheet.fit_grid(1, left, 0, 1);
  grid.width = std::min(grid.width, kMaxCellWidth * columns);
  grid.height = height;
  const Scale x = scale_for_names(across.values, grid.width, sheet);
  grid.tick_room = x.room_below(sheet);

  std::string commands = cell_data(map, lattice, grid.width / columns);
  commands += x.commands('x', sheet) + y.commands('y', sheet);
  commands += outline(cell_of(lattice, map.usual), "linewidth 0.7 dashtype 2");
  if (map.winner) commands += outline(cell_of(lattice, *map.winner), "linewidth 1.3");
  sheet.add_panels({{"", across.label, upward.label, commands + plot_cells(map.backend)}}, grid);
}

std::string footnote_for(const Dimensions& dimensions) {
  std::vector<std::string> hidden;
  for (std::size_t i = 2; i < dimensions.size(); ++i) hidden.push_back(dimensions[i].label);
  return join({"Solid outline: the winner. Dashed: the default. Blank: not tried, or no time.",
               hidden.empty() ? "" : "Each cell has its best " + join(hidden, " and ") + "."},
              " ");
}

CsvTable data_of(const HeatMap& map) {
  CsvTable table;
  for (const std::string& knob : map.knobs) table.columns.push_back(column_of(knob));
  table.columns.insert(table.columns.end(), {"status", "median_ms"});
  for (const auto& [knobs, ms, status, throttled] : map.candidates) {
    Row& row = table.rows.emplace_back(
        Row{{"status", status}, {"median_ms", ms > 0 ? six_digits(ms) : ""}});
    for (const std::string& knob : map.knobs) row[column_of(knob)] = knobs.text(knob);
  }
  return table;
}

}  // namespace

Drawing to_drawing(const HeatMap& map) {
  const auto has_time = [](const HeatMap::Candidate& candidate) { return candidate.ms > 0; };
  if (std::ranges::count_if(map.candidates, has_time) < 2) return {};
  std::vector<Settings> points{map.winner.value_or(map.usual), map.usual};
  for (const HeatMap::Candidate& candidate : map.candidates) points.push_back(candidate.knobs);
  const Lattice lattice(map.knobs, points);

  Caption caption = map.caption;
  caption.footnote = footnote_for(lattice.dimensions());
  if (std::ranges::any_of(map.candidates, &HeatMap::Candidate::throttled)) {
    caption.subtitle += "; the GPU was throttled";
  }
  return {map.name, caption, std::bind_front(add_heat_map, map, lattice), data_of(map)};
}

}  // namespace triptych
