#include "harness/studies/study.hpp"

#include <algorithm>
#include <set>

#include "backends/error.hpp"
#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"

namespace triptych {
namespace {

constexpr std::size_t kMaxPanels = 3;

bool in_lockstep(const Study& study, const std::string& a, const std::string& b) {
  return std::ranges::any_of(study.lockstep, [&](const AxisNames& group) {
    return contains(group, a) && contains(group, b);
  });
}

bool keeps(const Filter& filter, const Settings& point) {
  return std::ranges::all_of(filter, [&](const Axis& allowed) {
    return contains(allowed.values, point.text(allowed.name));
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

}  // namespace

std::vector<Settings> Study::points(const Filter& where) const {
  std::vector<Settings> kept = combinations(axes, lockstep);
  std::erase_if(kept, [&](const Settings& point) {
    return !keeps(where, point) || !keeps(series_of(point).where, point);
  });
  return kept;
}

const Series& Study::series_of(const Settings& point) const {
  const auto found = std::ranges::find(series, point.text(kSeriesAxis), &Series::label);
  if (found == series.end()) throw failure("there is no series " + point.text(kSeriesAxis));
  return *found;
}

Settings Study::settings_at(const Settings& point) const {
  Settings settings = point.with(series_of(point).settings);
  settings.erase(kSeriesAxis);
  return settings;
}

AxisNames Study::varying_axes() const {
  AxisNames names;
  for (const Axis& axis : axes) {
    if (axis.name != kSeriesAxis && axis.values.size() > 1) names.push_back(axis.name);
  }
  return names;
}

std::vector<Settings> distinct(const std::vector<Settings>& points, const AxisNames& names) {
  std::vector<Settings> found;
  std::set<Settings::Values> seen;
  for (const Settings& point : points) {
    Settings part = point.only(names);
    if (seen.insert(part.values()).second) found.push_back(std::move(part));
  }
  return found;
}

std::vector<Settings> points_at(std::vector<Settings> points, const Settings& position) {
  std::erase_if(points, [&](const Settings& point) { return point.with(position) != point; });
  return points;
}

AxisNames distinguishing_settings(const std::vector<Settings>& cases, const Algorithm& algorithm,
                                  const AxisNames& owners) {
  const AxisNames knobs = names_of(knob_parameters(algorithm));
  std::vector<Parameter> parameters = case_parameters(algorithm);
  std::ranges::stable_partition(parameters,
                                [](const Parameter& p) { return p.type == Parameter::Type::file; });
  AxisNames distinguishing;
  for (const std::string& name : names_of(parameters)) {
    AxisNames known = distinguishing;
    if (contains(knobs, name)) known.insert(known.end(), owners.begin(), owners.end());
    const std::size_t groups = distinct(cases, known).size();
    known.push_back(name);
    if (distinct(cases, known).size() > groups) distinguishing.push_back(name);
  }
  return distinguishing;
}

void add_default_exhibits(Study& study) {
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
  for (const std::string& axis : varying) study.plots.push_back(default_plot(study, axis));
  if (varying.empty()) {
    PlotSpec& plot = study.plots.emplace_back();
    plot.title = study.algorithm->name + " by variant";
    plot.name = "variants";
    plot.style = PlotSpec::Style::bars;
    plot.x = kSeriesAxis;
  }
}

}  // namespace triptych
