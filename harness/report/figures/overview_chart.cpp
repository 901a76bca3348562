#include "harness/report/figures/overview_chart.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/report/figures/gnuplot.hpp"
#include "harness/report/figures/row_chart.hpp"
#include "harness/report/labels.hpp"

namespace triptych {
namespace {

bool is_software(Backend backend, const StoredRun& run) {
  const std::map<std::string, DeviceRecord>& devices = run.manifest().machine.devices;
  const auto device = devices.find(to_string(backend));
  return device != devices.end() && device->second.software;
}

// Software OpenGL takes the shape after gl's, since another run's gl may be a GPU's.
LegendEntry look_of(Backend backend, const StoredRun& run) {
  const int shape = static_cast<int>(backend) + (is_software(backend, run) ? 1 : 0);
  return {backend_label(backend, run), gnuplot::colour_of(backend), gnuplot::point_type(shape)};
}

RowChart empty_chart(const std::vector<ProblemTimes>& problems,
                     const std::vector<StoredRun>& runs) {
  RowChart chart{.value_label = "compute time (ms)", .has_dots = true};
  for (const auto& [run, backend] : places_in(problems)) {
    const LegendEntry look = look_of(backend, runs[run]);
    if (std::ranges::count(chart.legend, look.label, &LegendEntry::label) == 0)
      chart.legend.push_back(look);
  }
  return chart;
}

// Adds a row for each backend, with a mark for each panel's run.
void add_group(const std::string& label, const ProblemTimes& times, const RunIndices& panels,
               const std::vector<StoredRun>& runs, RowChart& chart) {
  std::map<Backend, ChartRow> by_backend;
  for (const auto& [place, time] : times.by_place) {
    const auto& [run, backend] = place;
    const auto panel = std::ranges::find(panels, run);
    if (panel == panels.end()) continue;
    const LegendEntry look = look_of(backend, runs[run]);
    ChartRow& row = by_backend[backend];
    row.marks.resize(panels.size());
    row.marks[panel - panels.begin()] = RowMark{time.compute.ms, time.compute.confidence_interval(),
                                                time_label(time), look.colour, look.point_type};
  }
  if (by_backend.empty()) return;
  ChartRow& first = by_backend.begin()->second;
  first.label = label;
  first.starts_group = true;
  for (const auto& [backend, row] : by_backend) chart.rows.push_back(row);
}

RowChart chart_with_runs_in_panels(const std::vector<ProblemTimes>& problems,
                                   const std::vector<StoredRun>& runs) {
  const RunIndices shown = runs_in(problems);
  RowChart chart = empty_chart(problems, runs);
  chart.panels.clear();
  for (const std::size_t run : shown)
    chart.panels.push_back(runs.size() > 1 ? runs[run].name() : "");
  for (const ProblemTimes& times : problems)
    add_group(times.algorithm->name, times, shown, runs, chart);
  return chart;
}

RowChart chart_with_runs_in_rows(const std::vector<ProblemTimes>& problems,
                                 const std::vector<StoredRun>& runs) {
  RowChart chart = empty_chart(problems, runs);
  for (const ProblemTimes& times : problems) {
    for (const std::size_t run : runs_in(problems)) {
      const std::string label = fmt::format("{}, {}", times.algorithm->name, runs[run].name());
      add_group(label, times, {run}, runs, chart);
    }
  }
  return chart;
}

// Panels keep the figure short, but only while they fit beside each other.
void add_shorter_chart(const RowChart& in_panels, const RowChart& in_rows, Sheet& sheet) {
  constexpr double kPanelWidth = 150;
  const bool panels_fit =
      kPanelWidth * static_cast<double>(in_panels.panels.size()) <= sheet.width();
  add_row_chart(panels_fit ? in_panels : in_rows, sheet);
}

}  // namespace

std::string backend_label(Backend backend, const StoredRun& run) {
  return join({to_string(backend), is_software(backend, run) ? "in software" : ""}, ", ");
}

std::string time_label(const BackendTime& time) {
  return join({format_time(time.compute.ms) + marks_of(time.compute.caveats()),
               time.variant == kLeadingVariant ? "" : time.variant},
              ", ");
}

std::function<void(Sheet&)> overview_chart(const std::vector<ProblemTimes>& problems,
                                           const std::vector<StoredRun>& runs) {
  return std::bind_front(add_shorter_chart, chart_with_runs_in_panels(problems, runs),
                         chart_with_runs_in_rows(problems, runs));
}

}  // namespace triptych
