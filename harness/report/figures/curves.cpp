#include "harness/report/figures/curves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "harness/report/figures/gnuplot.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

Scale vertical_scale(const Figure& figure, double height) {
  const std::vector<Marker> markers = figure.markers();
  double lowest = markers.front().value;
  double highest = 0;
  for (const Marker& marker : markers) {
    const Interval extent = extent_of(marker.value, marker.interval);
    lowest = std::min(lowest, extent.low);
    highest = std::max(highest, extent.high);
  }
  Scale scale = scale_for_values(lowest, highest);
  if (figure.relative && !scale.is_logarithmic) {
    scale = Scale{lowest, std::max(highest, 1.01)}.widened(0.07, 0.07);
  }
  return scale.with_round_ticks(height / 16);
}

// Quantities are spaced by their values, and logarithmically if they span a factor of 8.
Scale scale_between(double first, double last) {
  if (first == last) return scale_for_values(first, last).widened(0, 0.5);
  return Scale{first, last, first > 0 && last >= 8 * first}.widened(0.08, 0.08);
}

Scale horizontal_scale(const Figure& figure, double width, const Sheet& sheet) {
  if (!figure.error_label.empty()) {
    const auto [least, greatest] = std::ranges::minmax(figure.markers(), {}, &Marker::error);
    return scale_between(least.error, greatest.error)
        .with_round_ticks(width / 35)
        .thinned(width, sheet);
  }
  if (!figure.numeric_x) {
    std::vector<std::string> names;
    for (const Tick& tick : figure.ticks) names.push_back(tick.label);
    return scale_for_names(names, width, sheet);
  }
  const auto [first, last] = std::ranges::minmax(figure.ticks, {}, &Tick::position);
  Scale scale = scale_between(first.position, last.position);
  scale.ticks = figure.ticks;
  return scale.thinned(width, sheet);
}

// Colour shows the backend, shape the curve, and dashes the machine or any remaining tie.
std::vector<LegendEntry> legend_of(const Figure& figure) {
  constexpr int kCrosses = 3;  // the first point types
  std::vector<LegendEntry> legend;
  std::set<std::tuple<std::string, int, int>> taken;
  for (const Curve& curve : figure.curves) {
    LegendEntry look{.label = curve.label,
                     .colour = gnuplot::colour_of(curve.backend()),
                     .point_type = curve.published ? 1 + curve.position % kCrosses
                                                   : gnuplot::point_type(curve.position),
                     .dash_type = curve.machine + 1};
    while (!taken.emplace(look.colour, look.dash_type, look.point_type).second) ++look.dash_type;
    legend.push_back(look);
  }
  return legend;
}

double x_of(const Marker& marker, const Figure& figure) {
  return figure.error_label.empty() ? figure.ticks[marker.tick].position : marker.error;
}

// The columns are x, the value, the ends of its interval, and whether it is extrapolated.
std::string curve_data(const Figure& figure, std::vector<Marker> markers) {
  std::ranges::sort(markers, {}, [&](const Marker& m) { return figure.ticks[m.tick].position; });
  std::string rows;
  for (const Marker& marker : markers) {
    const auto [low, high] = extent_of(marker.value, marker.interval);
    rows += fmt::format("{:.9g} {:.6g} {:.6g} {:.6g} {:d}\n", x_of(marker, figure), marker.value,
                        low, high, marker.caveats.extrapolated);
  }
  return rows;
}

// Marks the throttled. Against an error, the first curve's markers also show their values of x.
std::string marker_labels(const Figure& figure, std::size_t curve, std::size_t panel,
                          const Sheet& sheet) {
  const std::vector<Marker>& markers = figure.curves[curve].panels[panel];
  const bool shows_ticks = !figure.error_label.empty() && curve == 0 && markers.size() > 1;
  std::string labels;
  for (const Marker& marker : markers) {
    const std::string text = (shows_ticks ? figure.ticks[marker.tick].label : "") +
                             (marker.caveats.throttled ? kThrottledMark : "");
    if (text.empty()) continue;
    labels += fmt::format("set label {} at {:.9e}, {:.6e} offset 0.4, 0.7 font ',{}' front\n",
                          gnuplot::quote(sheet.as_drawn(text)), x_of(marker, figure), marker.value,
                          Sheet::kNoteSize);
  }
  return labels;
}

// Curves often coincide, so earlier ones have larger markers, which show from behind later ones.
std::string plot_curves(const Figure& figure, std::size_t panel, const Sheet& sheet) {
  const std::vector<LegendEntry> looks = legend_of(figure);
  std::string data;
  std::vector<std::string> parts{figure.is_speedup ? "1 linewidth 0.6 dashtype 2 linecolor 'black'"
                                                   : "NaN"};  // A panel may have nothing else.
  for (std::size_t i = 0; i < figure.curves.size(); ++i) {
    const Curve& curve = figure.curves[i];
    if (curve.panels[panel].empty()) continue;
    const std::string block = fmt::format("$curve{}", i);
    const std::string colour = gnuplot::in_colour(looks[i].colour);
    const double size = curve.published ? 1 : std::max(0.9, 1.3 - 0.1 * curve.position);
    data += gnuplot::data_block(block, curve_data(figure, curve.panels[panel]));
    data += marker_labels(figure, i, panel, sheet);
    parts.push_back(fmt::format("{} with lines {} dashtype {}", block, colour, looks[i].dash_type));
    parts.push_back(fmt::format(
        "{} using 1:($4 > $3 ? $2 : NaN):3:4 with yerrorbars {} linewidth 0.6 pointtype -1", block,
        colour));
    parts.push_back(fmt::format(
        "{} using 1:2:({} - $5) with points {} pointtype variable pointsize {:.2f} * dot", block,
        looks[i].point_type, colour, size));
  }
  return data + gnuplot::plot(parts);
}

}  // namespace

void add_curves(const Figure& figure, Sheet& sheet) {
  const double height = (figure.panels.size() == 1 ? 90 : 50) + sheet.width() / 6;
  const Scale y = vertical_scale(figure, height);
  const std::string y_label = label_on(y, figure.value_label);
  const double left = sheet.room_for_y_label(y_label, height) + y.room_beside(sheet);
  const double names = figure.numeric_x ? 0 : static_cast<double>(figure.ticks.size());
  const double min_width = std::max(110.0, Sheet::kLineHeight * names);
  Grid grid = sheet.fit_grid(figure.panels.size(), left, y.room_beside(sheet) + 6, min_width);
  const Scale x = horizontal_scale(figure, grid.width, sheet);
  grid.height = height;
  grid.tick_room = x.room_below(sheet);

  const std::string x_label =
      label_on(x, figure.error_label.empty() ? figure.x_label : figure.error_label);
  const std::string axes =
      x.commands('x', sheet) + y.commands('y', sheet) + "set grid noxtics ytics\n";
  std::vector<Panel> panels;
  for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
    panels.push_back(
        {figure.panels[panel], x_label, y_label, axes + plot_curves(figure, panel, sheet)});
  }
  sheet.add_legend(legend_of(figure));
  sheet.add_panels(panels, grid);
}

}  // namespace triptych
