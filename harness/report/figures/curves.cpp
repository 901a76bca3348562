#include "harness/report/figures/curves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "backends/support/text.hpp"
#include "harness/report/figures/gnuplot.hpp"
#include "harness/report/labels.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

using gnuplot::quote;
using gnuplot::tick_at;

constexpr std::size_t kMaxLabelledTicks = 12;
constexpr double kLinearRange = 12;  // Curves that span more get a logarithmic axis.

PageText page_text(const Figure& figure, const char* on_scaling) {
  const std::vector<Marker> markers = figure.markers();
  const bool spread = std::ranges::any_of(markers, [](const Marker& m) { return m.spread > 0; });
  Caveats caveats;
  for (const Marker& marker : markers) caveats = caveats | marker.caveats;
  const std::string footnote =
      join({spread ? "Medians, with error bars as long as the interquartile range." : "",
            caveats.extrapolated ? on_scaling : "", caveats.throttled ? "‡ Throttled." : ""},
           " ");
  return {figure.title, figure.subtitle, footnote, figure.hardware};
}

// The variables that both the line and the bar template read.
std::string common_variables(const Figure& figure) {
  const std::vector<Marker> markers = figure.markers();
  double highest = 0;
  for (const Marker& marker : markers) {
    highest = std::max(highest, marker.value + marker.spread / 2);
  }
  return fmt::format(
      "x_label = {}\nvalue_label = {}\nlowest = {:e}\nhighest = {:e}\nrelative = {:d}\n",
      quote(figure.x_label), quote(figure.value_label),
      std::ranges::min(markers, {}, &Marker::value).value, highest, figure.relative);
}

std::string x_axis(const Figure& figure) {
  const auto [first, last] = std::ranges::minmax(figure.ticks, {}, &Tick::position);
  std::vector<std::string> ticks;
  for (const Tick& tick : figure.ticks) ticks.push_back(tick_at(tick.label, tick.position));
  std::string text;
  if (!figure.numeric_x || ticks.size() <= kMaxLabelledTicks) {
    const bool crowded = !figure.numeric_x && ticks.size() > 4;
    text =
        fmt::format("set xtics ({}) {}\n", join(ticks, ", "), crowded ? "rotate by 45 right" : "");
  }
  if (figure.numeric_x && first.position > 0 && last.position >= 8 * first.position) {
    const double margin = std::pow(last.position / first.position, 0.05);
    if (text.empty()) {
      text = "set xtics " + gnuplot::logarithmic_ticks(first.position, last.position) + "\n";
    }
    return text + fmt::format("set logscale x\nset xrange [{}:{}]\n", first.position / margin,
                              last.position * margin);
  }
  const double margin = figure.numeric_x ? 0.05 * (last.position - first.position) : 0.5;
  return text +
         fmt::format("set xrange [{}:{}]\n", first.position - margin, last.position + margin);
}

// The columns are x, the value, half its spread, whether it is extrapolated, and whether throttled.
std::string line_data(const Figure& figure, std::vector<Marker> markers) {
  const auto x_of = [&](const Marker& marker) { return figure.ticks[marker.tick].position; };
  std::ranges::sort(markers, {}, x_of);
  std::string text;
  for (const Marker& marker : markers) {
    text += fmt::format("{} {:.6g} {:.6g} {:d} {:d}\n", x_of(marker), marker.value,
                        marker.spread / 2, marker.caveats.extrapolated, marker.caveats.throttled);
  }
  return text;
}

struct Look {
  int line_type;
  int dashes;
  int shape;
  double size;
};

// Colour shows the backend, shape the curve, and dashes the machine or any remaining tie. Curves
// often coincide, so earlier ones have larger markers, which show from behind later ones.
std::vector<Look> looks_of(const Figure& figure) {
  constexpr int kCrosses = 3;  // the first point types
  std::vector<Look> looks;
  std::set<std::tuple<int, int, int>> taken;
  for (const Curve& curve : figure.curves) {
    Look look{gnuplot::line_type(curve.backend()), curve.machine + 1,
              gnuplot::point_type(curve.position), std::max(1.0, 1.6 - 0.14 * curve.position)};
    if (curve.published) look = {look.line_type, look.dashes, 1 + curve.position % kCrosses, 1};
    while (!taken.emplace(look.line_type, look.dashes, look.shape).second) ++look.dashes;
    looks.push_back(look);
  }
  return looks;
}

std::string line_panel(const Figure& figure, std::size_t panel) {
  const std::vector<Look> looks = looks_of(figure);
  std::string data;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < figure.curves.size(); ++i) {
    const Curve& curve = figure.curves[i];
    const auto [type, dashes, shape, size] = looks[i];
    const std::string line = fmt::format("linetype {} dashtype {}", type, dashes);
    parts.push_back(
        fmt::format("keyentry with linespoints {} pointtype {} pointsize {:.2f} title {}", line,
                    shape, size, quote(curve.label)));
    if (curve.panels[panel].empty()) continue;
    const std::string block = fmt::format("$panel{}_{}", panel, i);
    data += fmt::format("{} << END\n{}END\n", block, line_data(figure, curve.panels[panel]));
    parts.push_back(fmt::format("{} using 1:2 with lines {} notitle", block, line));
    parts.push_back(
        fmt::format("{} using 1:($3 > 0 ? $2 : NaN):3 with yerrorbars linetype {} linewidth 1 "
                    "pointtype 0 notitle",
                    block, type));
    parts.push_back(fmt::format(
        "{} using 1:2:({} - $4) with points {} pointtype variable pointsize {:.2f} notitle", block,
        shape, line, size));
    if (std::ranges::none_of(curve.panels[panel], &Caveats::throttled, &Marker::caveats)) continue;
    parts.push_back(fmt::format("{} using 1:2:($5 ? '{}' : '') with labels offset 1, 0.6 notitle",
                                block, kThrottledMark));
  }
  return fmt::format("{}set title {}\nplot {}\nunset key\nunset ylabel\n", data,
                     quote(figure.panels[panel]), join(parts, ", \\\n     "));
}

std::string value_ticks(const Figure& figure) {
  const auto [low, high] = std::ranges::minmax(figure.markers(), {}, &Marker::value);
  if (high.value <= kLinearRange * low.value) return "";
  return fmt::format("set ytics {}\n", gnuplot::logarithmic_ticks(low.value, high.value));
}

std::string line_script(const Figure& figure) {
  std::vector<std::string> labels;
  for (const Curve& curve : figure.curves) labels.push_back(curve.label);
  const std::string variables = fmt::format(
      "{}key_letters = {}\nlinear_range = {}\nnamed_ticks = {}\n", common_variables(figure),
      longest(labels), kLinearRange, figure.numeric_x ? 0 : figure.ticks.size());
  std::string plots = x_axis(figure) + value_ticks(figure);
  for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
    plots += line_panel(figure, panel);
  }
  return gnuplot::script(page_text(figure, "Hollow markers are scaled from shorter runs."), "lines",
                         figure.panels.size(), variables, plots);
}

std::string bar_data(std::size_t row, const Marker& marker, bool published) {
  constexpr int kGrey = 5;
  return fmt::format("{} {:.6g} {:.6g} {} \"{}{}\"\n", row, marker.value, marker.spread / 2,
                     published ? kGrey : gnuplot::line_type(marker.backend),
                     three_digits(marker.value), marks_of(marker.caveats));
}

// One row of bars, across the panels, for each curve that has a marker at a tick.
struct BarRows {
  std::vector<std::string> labels;
  std::vector<std::string> data;  // by panel
};

BarRows lay_out_bars(const Figure& figure) {
  BarRows rows{.data = std::vector<std::string>(figure.panels.size())};
  for (std::size_t tick = 0; tick < figure.ticks.size(); ++tick) {
    for (const Curve& curve : figure.curves) {
      bool used = false;
      for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
        const auto marker = std::ranges::find(curve.panels[panel], tick, &Marker::tick);
        if (marker == curve.panels[panel].end()) continue;
        used = true;
        rows.data[panel] += bar_data(rows.labels.size(), *marker, curve.published);
      }
      if (used) rows.labels.push_back(join({figure.ticks[tick].label, curve.label}, ", "));
    }
  }
  return rows;
}

std::string bar_script(const Figure& figure) {
  const BarRows rows = lay_out_bars(figure);
  std::vector<std::string> ticks;
  for (const std::string& label : rows.labels) {
    ticks.push_back(tick_at(label, static_cast<double>(ticks.size())));
  }
  const std::string variables =
      fmt::format("{}bars = {}\nlabel_letters = {}\n", common_variables(figure), ticks.size(),
                  longest(rows.labels));
  std::string plots = fmt::format("set ytics ({}) scale 0\n", join(ticks, ", "));
  for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
    if (rows.data[panel].empty()) continue;
    plots += fmt::format("$bars << END\n{}END\nset title {}\nevaluate plot_bars\nunset ytics\n",
                         rows.data[panel], quote(figure.panels[panel]));
  }
  return gnuplot::script(page_text(figure, "† Scaled from a shorter run."), "bars",
                         figure.panels.size(), variables, plots);
}

CsvTable data_of(const Figure& figure) {
  CsvTable table{.columns = {"panel", "curve", "backend", "x_axis", "x", "quantity", "value",
                             "spread", "extrapolated", "published", "throttled"}};
  for (const Curve& curve : figure.curves) {
    for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
      for (const Marker& marker : curve.panels[panel]) {
        const Tick& tick = figure.ticks[marker.tick];
        table.rows.push_back({{"panel", figure.panels[panel]},
                              {"curve", curve.label},
                              {"backend", to_string(marker.backend)},
                              {"x_axis", figure.x_label},
                              {"x", figure.numeric_x ? format_number(tick.position) : tick.label},
                              {"quantity", figure.value_label},
                              {"value", six_digits(marker.value)},
                              {"spread", marker.spread > 0 ? six_digits(marker.spread) : ""},
                              {"extrapolated", fmt::to_string(marker.caveats.extrapolated)},
                              {"throttled", fmt::to_string(marker.caveats.throttled)},
                              {"published", fmt::to_string(curve.published)}});
      }
    }
  }
  return table;
}

}  // namespace

Drawing to_drawing(const Figure& figure) {
  if (figure.curves.empty()) return {};
  const bool bars = figure.style == PlotSpec::Style::bars;
  return {figure.name, figure.title, bars ? bar_script(figure) : line_script(figure),
          data_of(figure)};
}

}  // namespace triptych
