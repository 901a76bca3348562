#include "harness/report/figures/study_plot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/report/figures/bars.hpp"
#include "harness/report/figures/curves.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

Row numbers_of(const Marker& marker, const Figure& figure) {
  const Tick& tick = figure.ticks[marker.tick];
  Row row{{"backend", to_string(marker.backend)},
          {"x_axis", figure.x_label},
          {"x", figure.numeric_x ? format_number(tick.position) : tick.label},
          {"quantity", figure.value_label},
          {"value", six_digits(marker.value)},
          {"spread", marker.spread > 0 ? six_digits(marker.spread) : ""},
          {"extrapolated", fmt::to_string(marker.caveats.extrapolated)},
          {"throttled", fmt::to_string(marker.caveats.throttled)},
          {"ci_low", marker.interval ? six_digits(marker.interval->low) : ""},
          {"ci_high", marker.interval ? six_digits(marker.interval->high) : ""}};
  if (!figure.error_label.empty()) row[figure.error_label] = six_digits(marker.error);
  if (!figure.stages.empty()) row["whole_ms"] = six_digits(marker.whole_ms);
  for (std::size_t i = 0; i < figure.stages.size(); ++i) {
    row[figure.stages[i]] = six_digits(marker.parts[i]);
  }
  return row;
}

CsvTable numbers_of(const Figure& figure) {
  CsvTable table{.columns = {"panel", "curve", "backend", "x_axis", "x", "quantity", "value",
                             "spread", "extrapolated", "published", "throttled", "ci_low",
                             "ci_high"}};
  if (!figure.error_label.empty()) table.columns.push_back(figure.error_label);
  if (!figure.stages.empty()) table.columns.emplace_back("whole_ms");
  table.columns.insert(table.columns.end(), figure.stages.begin(), figure.stages.end());
  for (const Curve& curve : figure.curves) {
    for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
      for (const Marker& marker : curve.panels[panel]) {
        Row& row = table.rows.emplace_back(numbers_of(marker, figure));
        row.insert({{"panel", figure.panels[panel]},
                    {"curve", curve.label},
                    {"published", fmt::to_string(curve.published)}});
      }
    }
  }
  return table;
}

std::string note_on_reading(const Figure& figure) {
  if (!figure.whole_stage.empty()) {
    return fmt::format(
        "Beside each bar is the measured {}. Stages can add up to more, where they overlap or are "
        "timed one by one.",
        stage_label(figure.whole_stage));
  }
  if (!figure.stages.empty()) return "Beside each bar is the sum of its stages.";
  if (figure.error_label.empty() || figure.curves.front().panels.front().size() < 2) return "";
  return fmt::format("The numbers along the first curve give its {}.", figure.x_label);
}

std::string footnote_of(const Figure& figure, bool shows_intervals) {
  Footnote footnote;
  for (const Marker& marker : figure.markers()) {
    footnote.cover(shows_intervals ? marker.interval : std::nullopt, marker.caveats);
  }
  return join({footnote.text(figure.style), note_on_reading(figure)}, " ");
}

}  // namespace

void Footnote::cover(const std::optional<Interval>& interval, const Caveats& caveats) {
  has_interval_ |= interval.has_value();
  caveats_ = caveats_ | caveats;
}

std::string Footnote::text(PlotSpec::Style style) const {
  const char* on_scaling = style == PlotSpec::Style::lines
                               ? "Hollow markers are scaled from shorter runs."
                               : "† Scaled from a shorter run.";
  return join({has_interval_ ? "From medians, with 95 % confidence intervals." : "",
               caveats_.extrapolated ? on_scaling : "", caveats_.throttled ? "‡ Throttled." : ""},
              " ");
}

std::vector<Drawing> to_drawings(const Figure& figure) {
  if (figure.curves.empty()) return {};
  Drawing drawing{.name = figure.name, .caption = figure.caption, .data = numbers_of(figure)};
  if (figure.style == PlotSpec::Style::lines) {
    drawing.caption.footnote = footnote_of(figure, true);
    drawing.fill = std::bind_front(add_curves, figure);
    return {drawing};
  }
  std::vector<Drawing> drawings;
  for (const RowChart& chart : to_row_charts(figure)) {
    if (drawings.size() == 1) drawing.caption.title += ", continued";
    drawing.caption.footnote = footnote_of(figure, !chart.are_shares);
    drawing.fill = std::bind_front(add_row_chart, chart);
    drawings.push_back(drawing);
  }
  return drawings;
}

}  // namespace triptych
