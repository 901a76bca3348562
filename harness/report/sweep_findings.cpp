// A sweep leaves no definition behind, and several may share a table, so its axes are read from
// its rows.
#include <algorithm>

#include "algorithms/text.hpp"
#include "harness/measure/case.hpp"
#include "harness/report/findings.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

// Each case's settings and series. A knob that its variant lacks is absent, and any other setting
// that does not apply is empty.
std::vector<Settings> settings_of_cases(const ResultTable& table, const Algorithm& algorithm) {
  const AxisNames knobs = names_of(knob_parameters(algorithm));
  const AxisNames names = names_of(case_parameters(algorithm));
  std::vector<Settings> cases;
  for (const std::vector<Row>& rows : table.cases()) {
    const Row& row = rows.front();
    Settings& settings = cases.emplace_back();
    settings.set(kSeriesAxis, cell(row, "backend") + " " + cell(row, "variant"));
    for (const std::string& name : names) {
      const std::string value = cell(row, column_of(name));
      if (!value.empty() || !contains(knobs, name)) settings.set(name, value);
    }
  }
  return cases;
}

// The settings that tell cases apart which those before them do not. That leaves out what merely
// follows from another, as the pixel does from the detector, or the size from a file.
AxisNames telling_settings(const std::vector<Settings>& cases, const Algorithm& algorithm) {
  const AxisNames knobs = names_of(knob_parameters(algorithm));
  std::vector<Parameter> parameters = case_parameters(algorithm);
  std::ranges::stable_partition(parameters,
                                [](const Parameter& p) { return p.type == Parameter::Type::file; });
  AxisNames telling;
  for (const std::string& name : names_of(parameters)) {
    AxisNames known = telling;
    if (contains(knobs, name)) known.emplace_back(kSeriesAxis);
    const std::size_t groups = distinct(cases, known).size();
    known.push_back(name);
    if (distinct(cases, known).size() > groups) telling.push_back(name);
  }
  return telling;
}

Axis axis_of(const std::vector<Settings>& cases, const std::string& name) {
  Axis axis{.name = name};
  for (const Settings& part : distinct(cases, {name})) {
    if (part.has(name)) axis.values.push_back(part.text(name));
  }
  return axis;
}

// A variant that lacks a knob stands at every value of it.
std::vector<Settings> points_of(const Settings& settings, std::vector<Axis> axes) {
  for (Axis& axis : axes) {
    if (settings.has(axis.name)) axis.values = {settings.text(axis.name)};
  }
  return combinations(axes);
}

}  // namespace

Findings read_sweep(const ResultTable& table, const Algorithm& algorithm) {
  const std::vector<Settings> cases = settings_of_cases(table, algorithm);
  Findings findings{.study = {.name = algorithm.name,
                              .title = "A sweep of " + algorithm.name,
                              .description = "Settings that a table does not name are at their "
                                             "defaults, or follow from the others.",
                              .algorithm = &algorithm}};
  if (cases.empty()) return findings;

  Study& study = findings.study;
  const Settings defaults =
      defaults_of(algorithm.parameters).with(defaults_of(condition_parameters()));
  const AxisNames telling = telling_settings(cases, algorithm);
  for (const std::string& name : names_of(case_parameters(algorithm))) {
    const Axis axis = axis_of(cases, name);
    const std::string usual = defaults.has(name) ? defaults.text(name) : "";
    const bool notable =
        axis.values.size() == 1 && !axis.values[0].empty() && axis.values[0] != usual;
    if (notable || contains(telling, name)) study.axes.push_back(axis);
  }
  study.axes.push_back(axis_of(cases, kSeriesAxis));
  for (const std::string& label : study.axes.back().values) {
    const std::vector<std::string> words = split(label, ' ');
    study.series.push_back({label, parse_backend(words.front()), words.back()});
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (const Settings& point : points_of(cases[i], study.axes)) {
      findings.rows[to_string(point)] = table.cases()[i];
    }
  }
  add_default_exhibits(study);
  return findings;
}

}  // namespace triptych
