#include "harness/report/figures/heat_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

#include "backends/support/text.hpp"
#include "harness/report/figures/gnuplot.hpp"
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

std::string ticks_of(const Lattice::Dimension& dimension) {
  std::vector<std::string> ticks;
  for (const std::string& value : dimension.values) {
    ticks.push_back(gnuplot::tick_at(value, static_cast<double>(ticks.size())));
  }
  return "(" + join(ticks, ", ") + ") scale 0";
}

std::string outline(const Cell& cell, const char* line) {
  return fmt::format(
      "set object rectangle center {}, {} size 0.96, 0.92 front fillstyle empty border rgb 'black' "
      "{}\n",
      cell.first, cell.second, line);
}

std::string cell_data(const HeatMap& map, const Lattice& lattice) {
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
    data += fmt::format("{} {} {:.6g} \"{:.{}f}\"\n", cell.first, cell.second, ms / best, ms / best,
                        ms < 10 * best ? 2 : 0);
  }
  return "$cells << END\n" + data + "END\n";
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
  const Dimensions& dimensions = lattice.dimensions();
  const Lattice::Dimension& x = dimensions.front();
  const Lattice::Dimension y =
      dimensions.size() > 1 ? dimensions[1] : Lattice::Dimension{.values = {""}};

  const std::string variables = fmt::format(
      "x_label = {}\ny_label = {}\ncolumns = {}\nrows = {}\ncolour = {}\n", gnuplot::quote(x.label),
      gnuplot::quote(y.label), x.values.size(), y.values.size(), gnuplot::line_type(map.backend));
  const std::string plots =
      fmt::format("{}unset border\nset xtics {}\nset ytics {}\n{}{}evaluate plot_cells\n",
                  cell_data(map, lattice), ticks_of(x), ticks_of(y),
                  outline(cell_of(lattice, map.usual), "dashtype 2"),
                  map.winner ? outline(cell_of(lattice, *map.winner), "linewidth 2") : "");
  PageText text = map.text;
  text.footnote = footnote_for(dimensions);
  if (std::ranges::any_of(map.candidates, &HeatMap::Candidate::throttled)) {
    text.subtitle += "; the GPU was throttled";
  }
  return {map.name, text.title, gnuplot::script(text, "heat", 1, variables, plots), data_of(map)};
}

}  // namespace triptych
