#include "harness/studies/study.hpp"

#include <algorithm>
#include <set>

#include "backends/error.hpp"
#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"

namespace triptych {
namespace {

bool keeps(const Filter& filter, const Settings& point) {
  return std::ranges::all_of(filter, [&](const Axis& allowed) {
    return contains(allowed.values, point.text(allowed.name));
  });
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

}  // namespace triptych
