// A sweep leaves no definition behind, and several may share a table, so its axes are read from
// its rows.
#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/report/analysis/findings.hpp"
#include "harness/results/rows.hpp"
#include "harness/studies/default_exhibits.hpp"

namespace triptych {
namespace {

// A case is identified by its settings, its series and this index of its run.
constexpr const char* kRun = "run number";

// A knob that its variant lacks is absent. A define, and any other setting that does not apply, is
// empty.
Settings settings_of(const Row& row, const Algorithm& algorithm, std::size_t run) {
  AxisNames knobs;
  for (const Variant& variant : algorithm.variants) {
    for (const Knob& knob : variant.knobs) {
      if (!knob.is_swept) add_once(knobs, knob.parameter.name);
    }
  }
  Settings settings{{kSeriesAxis, label_of(row)}, {kRun, std::to_string(run)}};
  for (const std::string& name : names_of(case_parameters(algorithm))) {
    const std::string value = cell(row, column_of(name));
    if (!value.empty() || !contains(knobs, name)) settings.set(name, value);
  }
  return settings;
}

// The sides of a value such as "16x8". Empty for a word.
std::vector<double> numbers_in(const std::string& value) {
  std::vector<double> sides;
  for (const std::string& side : split(value, 'x')) {
    if (const std::optional<double> number = to_number(side)) sides.push_back(*number);
  }
  return sides;
}

// Cases are stored in the order that commands and shards got to them, so numbers need sorting.
Axis axis_of(const std::vector<Settings>& cases, const std::string& name) {
  Axis axis{.name = name};
  for (const Settings& part : distinct(cases, {name})) {
    if (part.has(name)) axis.values.push_back(part.text(name));
  }
  std::ranges::stable_sort(axis.values, {}, numbers_in);
  return axis;
}

// In the order of the algorithm's variants, with any that this build lacks at the end.
Axis series_axis(const std::vector<Settings>& cases, const Algorithm& algorithm) {
  Axis axis = axis_of(cases, kSeriesAxis);
  std::ranges::stable_sort(axis.values, {}, [&](const std::string& label) {
    return std::ranges::find_if(algorithm.variants,
                                [&](const Variant& v) { return label_of(v) == label; });
  });
  return axis;
}

// A variant that lacks a knob appears at every value of that knob.
std::vector<Settings> points_of(const Settings& settings, std::vector<Axis> axes) {
  for (Axis& axis : axes) {
    if (settings.has(axis.name)) axis.values = {settings.text(axis.name)};
  }
  return combinations(axes);
}

Study study_of(const std::vector<Settings>& cases, const Algorithm& algorithm) {
  Study study{.name = algorithm.name,
              .title = "A sweep of " + algorithm.name,
              .description =
                  "Settings that a table does not name are at their defaults, or follow "
                  "from the others.",
              .algorithm = &algorithm};
  if (cases.empty()) return study;

  const Settings defaults =
      defaults_of(algorithm.parameters).with(defaults_of(condition_parameters()));
  const AxisNames distinguishing = distinguishing_settings(cases, algorithm, {kSeriesAxis, kRun});
  for (const std::string& name : names_of(case_parameters(algorithm))) {
    const Axis axis = axis_of(cases, name);
    const std::string usual = defaults.has(name) ? defaults.text(name) : "";
    const bool notable =
        axis.values.size() == 1 && !axis.values[0].empty() && axis.values[0] != usual;
    if (notable || contains(distinguishing, name)) study.axes.push_back(axis);
  }
  study.axes.push_back(series_axis(cases, algorithm));
  for (const std::string& label : study.axes.back().values) {
    const std::vector<std::string> words = split(label, ' ');
    study.series.push_back({label, parse_backend(words.front()), words.back()});
  }
  add_default_exhibits(study);
  return study;
}

}  // namespace

Findings read_sweep(const SharedTable& table, const Algorithm& algorithm) {
  Findings findings;
  std::vector<Settings> cases;
  std::vector<std::vector<Row>> rows;
  for (const StoredRun* run : table.runs) {
    const ResultTable results = run->table(table.record.name);
    for (const std::vector<Row>& own : results.cases()) {
      cases.push_back(settings_of(own.front(), algorithm, findings.runs.size()));
      rows.push_back(own);
    }
    findings.runs.push_back(start_reading(table, *run));
  }
  findings.study = study_of(cases, algorithm);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (const Settings& point : points_of(cases[i], findings.study.axes)) {
      findings.runs.at(cases[i].integer(kRun)).rows[to_string(point)] = rows[i];
    }
  }
  return findings;
}

}  // namespace triptych
