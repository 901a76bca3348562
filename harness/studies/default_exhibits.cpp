#include "harness/studies/default_exhibits.hpp"

#include <algorithm>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

constexpr std::size_t kMaxPanels = 3;

bool in_lockstep(const Study& study, const std::string& a, const std::string& b) {
  return std::ranges::any_of(study.lockstep, [&](const AxisNames& group) {
    return contains(group, a) && contains(group, b);
  });
}

// One other axis of a few values makes panels, and the rest stay at their first value.
PlotSpec default_plot(const Study& study, const std::string& x) {
  PlotSpec plot{{.title = study.algorithm->name + " by " + x}};
  plot.name = x;
  plot.x = x;
  plot.curves = {kSeriesAxis};
  for (const Axis& axis : study.axes) {
    if (axis.name == x || axis.name == kSeriesAxis || axis.values.size() == 1) continue;
    if (in_lockstep(study, x, axis.name)) continue;
    if (!plot.panels.empty() && in_lockstep(study, plot.panels.front(), axis.name)) continue;
    if (plot.panels.empty() && axis.values.size() <= kMaxPanels) {
      plot.panels.push_back(axis.name);
    } else {
      plot.where.push_back({axis.name, {axis.values.front()}});
    }
  }
  return plot;
}

PlotSpec plot_of_variants(const Study& study) {
  PlotSpec plot{{.title = study.algorithm->name + " by variant"}};
  plot.name = "variants";
  plot.style = PlotSpec::Style::bars;
  plot.x = kSeriesAxis;
  return plot;
}

// At the last value of each axis, which is usually the largest problem.
PlotSpec plot_of_stages(const Study& study) {
  const std::vector<std::string>& own = study.algorithm->own_stages;
  PlotSpec plot = plot_of_variants(study);
  plot.title = study.algorithm->name + " by stage";
  plot.name = "stages";
  plot.is_optional = true;
  plot.stages = own.empty() ? std::vector<std::string>{"compute"} : own;
  plot.stages.insert(plot.stages.begin(), "upload");
  plot.stages.emplace_back("download");
  for (const std::string& axis : study.varying_axes()) {
    plot.where.push_back({axis, {find_axis(study.axes, axis)->values.back()}});
  }
  return plot;
}

PlotSpec plot_against_quality(PlotSpec plot, const Algorithm& algorithm) {
  plot.against = algorithm.quality_figures.front();
  plot.title = algorithm.name + ": time against " + plot.against;
  plot.name += "-against-" + plot.against;
  plot.style = PlotSpec::Style::lines;
  plot.curves = {kSeriesAxis};
  plot.is_optional = true;
  return plot;
}

void add_default_tables(Study& study) {
  const AxisNames varying = study.varying_axes();
  for (const char* stage : {"compute", "total"}) {
    TableSpec& table = study.tables.emplace_back();
    table.title = study.algorithm->name;
    table.stage = stage;
    const std::vector<std::string>& figures = study.algorithm->quality_figures;
    if (table.stage == "compute" && !figures.empty()) table.beside = figures.front();
    table.rows = varying;
    if (varying.empty()) std::swap(table.rows, table.columns);
  }
}

bool shows_plain_times(const Exhibit& exhibit) {
  return exhibit.figure.empty() && exhibit.speedup_over.empty() && exhibit.stages.empty();
}

void turn_into_speedups(const std::string& baseline, Exhibit& exhibit) {
  exhibit.name = join({exhibit.name, "speedup"}, "-");
  exhibit.title += ", as speed-up";
  exhibit.speedup_over = baseline;
  exhibit.published = false;
}

}  // namespace

void add_default_exhibits(Study& study) {
  add_default_tables(study);
  std::vector<PlotSpec> times;
  for (const std::string& axis : study.varying_axes()) times.push_back(default_plot(study, axis));
  if (times.empty()) times.push_back(plot_of_variants(study));
  study.plots = times;
  study.plots.push_back(plot_of_stages(study));
  if (study.algorithm->quality_figures.empty()) return;
  for (const PlotSpec& plot : times) {
    study.plots.push_back(plot_against_quality(plot, *study.algorithm));
  }
}

void add_speedups(const std::string& baseline, Study& study) {
  const auto model = std::ranges::find_if(study.tables, [](const TableSpec& table) {
    return shows_plain_times(table) && table.per_second.empty() && table.percent_of.empty();
  });
  if (model != study.tables.end()) {
    TableSpec table = *model;
    table.beside.clear();
    turn_into_speedups(baseline, table);
    study.tables.push_back(table);
  }
  for (PlotSpec plot : std::vector(study.plots)) {
    if (!shows_plain_times(plot) || plot.relative || !plot.against.empty()) continue;
    turn_into_speedups(baseline, plot);
    plot.is_optional = true;
    study.plots.push_back(plot);
  }
}

}  // namespace triptych
