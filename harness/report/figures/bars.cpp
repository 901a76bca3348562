#include "harness/report/figures/bars.hpp"

#include <algorithm>

#include "backends/extent.hpp"
#include "backends/support/text.hpp"
#include "harness/report/figures/gnuplot.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

// The stages that take a visible time, by their places among the figure's.
std::vector<std::size_t> stages_in_use(const Figure& figure) {
  const std::vector<Marker> markers = figure.markers();
  std::vector<std::size_t> used;
  for (std::size_t stage = 0; stage < figure.stages.size(); ++stage) {
    const auto takes_time = [&](const Marker& marker) {
      return marker.parts[stage] > 0.002 * marker.value;
    };
    if (std::ranges::any_of(markers, takes_time)) used.push_back(stage);
  }
  return used;
}

std::string text_beside(const Marker& marker, const Figure& figure) {
  const std::string number =
      figure.stages.empty() ? three_digits(marker.value) : format_time(marker.whole_ms);
  return number + (figure.is_speedup ? "×" : "") + marks_of(marker.caveats);
}

RowMark mark_of(const Marker& marker, const Curve& curve, const Figure& figure) {
  RowMark mark{.value = marker.value,
               .interval = marker.interval,
               .text = text_beside(marker, figure),
               .colour = curve.published ? gnuplot::kGrey : gnuplot::colour_of(marker.backend)};
  for (const std::size_t stage : stages_in_use(figure)) mark.parts.push_back(marker.parts[stage]);
  return mark;
}

// One row, across the panels, for each curve that has a marker at a tick.
std::vector<ChartRow> rows_at(std::size_t tick, const Figure& figure) {
  const std::string place = join({figure.x_name, figure.ticks[tick].label}, " ");
  std::vector<ChartRow> rows;
  for (const Curve& curve : figure.curves) {
    ChartRow row{.label = join({place, curve.label}, ", ")};
    for (const std::vector<Marker>& panel : curve.panels) {
      const auto marker = std::ranges::find(panel, tick, &Marker::tick);
      row.marks.emplace_back();
      if (marker != panel.end()) row.marks.back() = mark_of(*marker, curve, figure);
    }
    if (std::ranges::any_of(row.marks, &std::optional<RowMark>::has_value)) rows.push_back(row);
  }
  if (!rows.empty()) rows.front().starts_group = figure.curves.size() > 1;
  return rows;
}

void turn_into_shares(RowMark& mark) {
  for (double& part : mark.parts) part *= 100 / mark.value;
  mark.interval.reset();  // It is of the sum, which is no longer drawn.
  mark.value = 100;
}

void turn_into_shares(RowChart& chart) {
  for (ChartRow& row : chart.rows) {
    for (std::optional<RowMark>& mark : row.marks) {
      if (mark) turn_into_shares(*mark);
    }
  }
  chart.value_label = "share of the stages' sum (%)";
  chart.are_shares = true;
}

// A chart is tallest in a column, where labels wrap and panels stand one above the other.
std::vector<RowChart> split_into_pages(const RowChart& chart) {
  constexpr std::int64_t kLinesPerPage = 50;
  constexpr std::int64_t kLinesAroundPanel = 4;
  const Sheet column({.size = FigureSize::column});
  const auto lines_of = [&](const ChartRow& row) { return std::ssize(label_lines(row, column)); };
  std::int64_t all_lines = 0;
  for (const ChartRow& row : chart.rows) all_lines += lines_of(row);
  const std::int64_t room =
      std::max<std::int64_t>(8, kLinesPerPage / std::ssize(chart.panels) - kLinesAroundPanel);
  const std::int64_t share = ceil_div(all_lines, ceil_div(all_lines, room));

  std::vector<RowChart> pages;
  std::int64_t lines = share;
  for (const ChartRow& row : chart.rows) {
    if (lines >= share) {
      pages.emplace_back(chart).rows.clear();
      lines = 0;
    }
    pages.back().rows.push_back(row);
    lines += lines_of(row);
  }
  return pages;
}

}  // namespace

std::vector<RowChart> to_row_charts(const Figure& figure) {
  RowChart chart{.value_label = figure.value_label, .panels = figure.panels};
  if (figure.is_speedup) chart.reference = 1;
  for (std::size_t tick = 0; tick < figure.ticks.size(); ++tick) {
    std::ranges::move(rows_at(tick, figure), std::back_inserter(chart.rows));
  }
  for (const std::size_t stage : stages_in_use(figure)) {
    const std::string& name = figure.stages[stage];
    chart.legend.push_back(
        {name, name == kRestOfCompute ? gnuplot::kGrey : gnuplot::colour_of_part(stage)});
  }
  if (figure.stages.empty()) {
    chart.has_dots = chart.is_too_wide_for_bars();
  } else if (chart.is_too_wide_for_bars()) {
    turn_into_shares(chart);
  }
  return split_into_pages(chart);
}

}  // namespace triptych
