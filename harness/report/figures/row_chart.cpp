#include "harness/report/figures/row_chart.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/report/figures/gnuplot.hpp"
#include "harness/report/figures/scale.hpp"

namespace triptych {
namespace {

constexpr double kHalfBar = 3.8;
constexpr double kRowGap = 1.5;
constexpr double kGroupGap = 5;
constexpr double kTextGap = 5;

// The vertical axis of each panel counts points from its top.
Grid grid_for(const RowChart& chart, const Sheet& sheet) {
  constexpr double kMinPanelWidth = 100;
  std::vector<RowLabel> labels;
  double widest = 0;
  double top = kRowGap;
  for (const ChartRow& row : chart.rows) {
    const Lines lines = label_lines(row, sheet);
    for (const std::string& line : lines) widest = std::max(widest, sheet.width_of(line));
    if (row.starts_group && !labels.empty()) top += kGroupGap;
    const double height = Sheet::kLineHeight * static_cast<double>(lines.size());
    labels.push_back({lines, top + height / 2});
    top += height + kRowGap;
  }
  Grid grid = sheet.fit_grid(chart.panels.size(), widest + 10, 14, kMinPanelWidth);
  grid.height = top;
  grid.tick_room = Scale().room_below(sheet);
  grid.row_labels = labels;
  return grid;
}

// Leaves room for the text beside the greatest value.
Scale value_scale(const RowChart& chart, const Grid& grid, const Sheet& sheet) {
  constexpr double kPointsPerTick = 30;
  const std::vector<RowMark> marks = chart.marks();
  Scale scale{.low = chart.reference.value_or(marks.front().value),
              .high = chart.reference.value_or(0),
              .is_logarithmic = chart.has_dots};
  double text_width = 0;
  for (const RowMark& mark : marks) {
    const Interval extent = extent_of(mark.value, mark.interval);
    scale.low = std::min(scale.low, extent.low);
    scale.high = std::max(scale.high, extent.high);
    text_width = std::max(text_width, sheet.width_of(mark.text) + kTextGap);
  }
  scale.low = chart.has_dots ? scale.low / 2 : std::min(scale.low, 0.0);
  if (scale.high <= scale.low) scale.high = scale.low + 1;
  const double text_share = std::min(text_width / grid.width, 0.6);
  scale = scale.widened(0, text_share / (1 - text_share));
  scale = scale.with_round_ticks(grid.width / kPointsPerTick).thinned(grid.width, sheet);
  if (chart.are_shares) std::erase_if(scale.ticks, [](const Tick& t) { return t.position > 100; });
  return scale;
}

class RowPlotter {
 public:
  RowPlotter(const RowChart& chart, const Sheet& sheet) : chart_(chart), sheet_(sheet) {}

  void add(const RowMark& mark, double y) {
    const std::string colour = "0x" + mark.colour.substr(1);
    if (chart_.has_dots) {
      dots_ += fmt::format("{:.6g} {} {} {}\n", mark.value, y, mark.point_type, colour);
    } else if (mark.parts.empty()) {
      bars_ += fmt::format("0 {:.6g} {} {}\n", mark.value, y, colour);
    }
    double start = 0;
    for (std::size_t i = 0; i < mark.parts.size(); ++i) {
      const double end = start + mark.parts[i];
      const std::string own_colour = "0x" + chart_.legend[i].colour.substr(1);
      if (end > start) bars_ += fmt::format("{:.6g} {:.6g} {} {}\n", start, end, y, own_colour);
      start = end;
    }
    const auto [low, high] = extent_of(mark.value, mark.interval);
    if (mark.interval)
      intervals_ += fmt::format("{:.6g} {} {:.6g} {:.6g}\n", mark.value, y, low, high);
    texts_ += fmt::format(
        "set label {} at {:.6e}, {} offset screen across({}), 0 font ',{}' front\n",
        gnuplot::quote(sheet_.as_drawn(mark.text)), high, y, kTextGap, Sheet::kNoteSize);
  }

  [[nodiscard]] std::string commands() const {
    std::string data;
    std::vector<std::string> parts{"NaN"};  // A panel may have nothing else.
    const auto add_part = [&](const char* name, const std::string& rows, const std::string& how) {
      if (rows.empty()) return;
      data += gnuplot::data_block(name, rows);
      parts.push_back(fmt::format("{} {}", name, how));
    };
    add_part("$bars", bars_,
             fmt::format("using 1:3:1:2:($3 - {0}):($3 + {0}):4 with boxxyerror "
                         "fillstyle solid noborder linecolor rgb variable",
                         kHalfBar));
    add_part("$intervals", intervals_,
             "with xerrorbars pointtype -1 linewidth 0.6 linecolor rgb 'black'");
    add_part("$dots", dots_, "using 1:2:3:4 with points pointtype variable linecolor rgb variable");
    return data + texts_ + gnuplot::plot(parts);
  }

 private:
  const RowChart& chart_;
  const Sheet& sheet_;
  std::string bars_;
  std::string dots_;
  std::string intervals_;
  std::string texts_;
};

// Lines between the groups, and at the reference value.
std::string guide_lines(const RowChart& chart, const Grid& grid) {
  std::string lines;
  for (std::size_t i = 1; i < chart.rows.size(); ++i) {
    if (!chart.rows[i].starts_group) continue;
    const double y = (grid.row_labels[i - 1].middle + grid.row_labels[i].middle) / 2;
    lines += fmt::format(
        "set arrow from graph 0, first {0} to graph 1, first {0} nohead "
        "linewidth 0.5 linecolor rgb '#aaaaaa'\n",
        y);
  }
  if (chart.reference) {
    lines += fmt::format(
        "set arrow from first {0}, graph 0 to first {0}, graph 1 nohead "
        "linewidth 0.6 dashtype 2\n",
        *chart.reference);
  }
  return lines;
}

}  // namespace

std::vector<RowMark> RowChart::marks() const {
  std::vector<RowMark> all;
  for (const ChartRow& row : rows) {
    for (const std::optional<RowMark>& mark : row.marks) {
      if (mark) all.push_back(*mark);
    }
  }
  return all;
}

bool RowChart::is_too_wide_for_bars() const {
  constexpr double kMaxBarRange = 30;
  const auto [least, greatest] = std::ranges::minmax(marks(), {}, &RowMark::value);
  return least.value > 0 && greatest.value > kMaxBarRange * least.value;
}

Lines label_lines(const ChartRow& row, const Sheet& sheet) {
  constexpr double kLabelShare = 0.45;
  return row.label.empty() ? Lines{""} : sheet.wrap(row.label, kLabelShare * sheet.width());
}

void add_row_chart(const RowChart& chart, Sheet& sheet) {
  const Grid grid = grid_for(chart, sheet);
  const Scale scale = value_scale(chart, grid, sheet);
  const std::string axes =
      fmt::format("{}set yrange [{}:0]\nunset ytics\nset grid xtics\n{}",
                  scale.commands('x', sheet), grid.height, guide_lines(chart, grid));
  std::vector<Panel> panels;
  for (std::size_t panel = 0; panel < chart.panels.size(); ++panel) {
    RowPlotter plotter(chart, sheet);
    for (std::size_t row = 0; row < chart.rows.size(); ++row) {
      const std::optional<RowMark>& mark = chart.rows[row].marks[panel];
      if (mark) plotter.add(*mark, grid.row_labels[row].middle);
    }
    panels.push_back({.title = chart.panels[panel],
                      .x_label = label_on(scale, chart.value_label),
                      .commands = axes + plotter.commands()});
  }
  sheet.add_legend(chart.legend);
  sheet.add_panels(panels, grid);
}

}  // namespace triptych
