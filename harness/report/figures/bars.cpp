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
  const std::string number = figure.stages.empty() ? three_digits(marker.value)
                                                   : format_time(marker.value * figure.unit_ms);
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
  std::vector<ChartRow> rows;
  for (const Curve& curve : figure.curves) {
    ChartRow row{.label = join({figure.ticks[tick].label, curve.label}, ", ")};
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

void turn_into_shares(RowChart& chart) {
  for (ChartRow& row : chart.rows) {
    for (std::optional<RowMark>& mark : row.marks) {
      if (!mark) continue;
      const double per_cent = mark->value / 100;
      for (double& part : mark->parts) part /= per_cent;
      mark->interval.reset();  // It is of the sum, which is no longer drawn.
      mark->value = 100;
    }
  }
  chart.value_label = "share of the row's time (%)";
  chart.are_shares = true;
}

std::vector<RowChart> split_into_pages(const RowChart& chart) {
  constexpr std::int64_t kRowsPerPage = 40;
  constexpr std::int64_t kPanelsPerRow = 2;
  const std::int64_t tiers = ceil_div(std::ssize(chart.panels), kPanelsPerRow);
  const std::int64_t rows = std::ssize(chart.rows);
  const std::int64_t share = ceil_div(rows, ceil_div(rows * tiers, kRowsPerPage));
  std::vector<RowChart> pages;
  for (std::int64_t first = 0; first < rows; first += share) {
    pages.emplace_back(chart).rows.assign(chart.rows.begin() + first,
                                          chart.rows.begin() + std::min(first + share, rows));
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
