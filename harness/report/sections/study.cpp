#include "harness/report/sections/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/report/analysis/claims.hpp"
#include "harness/report/figures/study_plot.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/sections/tables.hpp"
#include "harness/results/rows.hpp"
#include "harness/studies/default_exhibits.hpp"

namespace triptych {
namespace {

std::string variant_of(const Series& series) {
  return to_string(series.backend) + " " + series.variant;
}

std::string on(const Measured& run) {
  return run.name.empty() ? "" : " on " + run.name;
}

Paragraph describe_absences(const Study& study, const Measured& run) {
  const std::vector<Settings> points = study.points();
  const auto is_measured = [&](const Settings& point) { return run.find(point) != nullptr; };
  std::vector<std::string> absent;
  for (const Series& series : study.series) {
    if (std::ranges::any_of(points_at(points, {{kSeriesAxis, series.label}}), is_measured)) {
      continue;
    }
    absent.push_back(series.label);
  }
  return {absent.empty() ? "" : fmt::format("Not measured{}: {}.", on(run), join(absent, "; "))};
}

List list_faults(const Study& study, const Measured& run) {
  List faults{fmt::format("Without a time{}:", on(run))};
  for (const Settings& point : study.points()) {
    const std::vector<Row>* rows = run.find(point);
    if (rows == nullptr || cell(rows->front(), "status") == "ok") continue;
    const Row& row = rows->front();
    add_once(faults.items,
             join({point.text(kSeriesAxis), cell(row, "status"), cell(row, "note")}, ": "));
  }
  return faults;
}

Paragraph describe_throttling(const Measured& run) {
  std::vector<std::string> causes;
  for (const auto& [point, rows] : run.rows) add_once(causes, read_stage(rows, "compute").throttle);
  std::erase(causes, "");
  if (causes.empty()) return {};
  return {fmt::format("{} marks times{} during which the GPU was throttled, by {}.", kThrottledMark,
                      on(run), join(causes, " or by "))};
}

Paragraph describe_series(const Study& study) {
  std::vector<std::string> meanings;
  for (const Series& series : study.series) {
    const std::string variant = variant_of(series);
    if (variant == to_lower(series.label) && series.settings.values().empty()) continue;
    const std::string meaning = join({variant, position_label(study, series.settings)}, ", ");
    meanings.push_back(fmt::format("{} is {}", series.label, meaning));
  }
  return {meanings.empty() ? "" : join(meanings, "; ") + "."};
}

// Each combination of values of `knobs` that one series used in one run.
std::string knobs_used(const Study& study, const Series& series, const Measured& run,
                       const std::vector<Parameter>& knobs) {
  std::vector<std::string> combinations;
  for (const Settings& point : points_at(study.points(), {{kSeriesAxis, series.label}})) {
    const std::vector<Row>* rows = run.find(point);
    if (rows != nullptr) add_once(combinations, settings_label(settings_in(rows->front(), knobs)));
  }
  return join(combinations, "; or ");
}

// One line for the series, or one for each run if their knobs differ.
std::vector<std::string> knob_lines(const Findings& findings, const Series& series,
                                    const std::vector<Parameter>& knobs) {
  std::vector<std::string> distinct;
  std::vector<std::string> by_run;
  for (const Measured& run : findings.runs) {
    const std::string used = knobs_used(findings.study, series, run, knobs);
    if (used.empty()) continue;
    add_once(distinct, used);
    by_run.push_back(fmt::format("{}, {}: {}", series.label, run.name, used));
  }
  if (distinct.size() == 1) return {series.label + ": " + distinct.front()};
  return by_run;
}

// Lists the knobs that no table shows, since defaults and tuned values differ between machines.
List list_knobs(const Findings& findings) {
  const Study& study = findings.study;
  std::vector<Parameter> knobs = knob_parameters(*study.algorithm);
  std::erase_if(knobs,
                [&](const Parameter& knob) { return find_axis(study.axes, knob.name) != nullptr; });
  List list{"Knobs:"};
  for (const Series& series : study.series)
    std::ranges::move(knob_lines(findings, series, knobs), std::back_inserter(list.items));
  return list;
}

Verdicts judge_all(const Study& study, const Measured& run) {
  Verdicts block{
      .lead = fmt::format("The claims, on {}:", run.name.empty() ? "this hardware" : run.name),
      .qualifier = study.scale == "quick" ? "at quick scale" : ""};
  for (const Claim& claim : study.claims) {
    std::ranges::move(judge(claim, study, run), std::back_inserter(block.verdicts));
  }
  return block;
}

bool has_decided_claim(const Verdicts& block) {
  return std::ranges::count(block.verdicts, Outcome::cannot_tell, &Verdict::outcome) <
         std::ssize(block.verdicts);
}

Document tables_with_notes(const Findings& findings, std::span<const TableSpec> specs) {
  Document tables;
  for (const TableSpec& spec : specs) append(make_tables(findings, spec), tables);
  for (const Measured& run : findings.runs) {
    append({describe_throttling(run), describe_absences(findings.study, run),
            list_faults(findings.study, run)},
           tables);
  }
  return tables;
}

Document describe_publication(const Findings& publication) {
  Document tables = tables_with_notes(publication, publication.study.tables);
  if (tables.empty()) return {};
  tables.insert(
      tables.begin(),
      Paragraph{"The publication's own times are for its own, larger sizes, and so cannot "
                "be set against those above; `scale=full` measures those sizes."});
  return tables;
}

Findings read_findings(const SharedTable& table, const std::vector<Algorithm>& algorithms) {
  if (table.record.is_study()) return read_study(table, algorithms);
  return read_sweep(table, find_algorithm(algorithms, table.record.algorithm));
}

std::vector<Series> series_with_times(const Findings& findings) {
  std::vector<Series> timed;
  for (const Series& series : findings.study.series) {
    const auto has_time = [&](const Settings& point) {
      return std::ranges::any_of(
          findings.runs, [&](const Measured& run) { return run.read(point, "compute").ok(); });
    };
    const Filter own{{kSeriesAxis, {series.label}}};
    if (std::ranges::any_of(findings.study.points(own), has_time)) timed.push_back(series);
  }
  return timed;
}

// A series stands for its variant only if it solves the study's own problem. One with further
// settings, such as a `rate`, does another amount of work than the others.
bool sets_only_knobs(const Series& series, const Algorithm& algorithm) {
  return series.settings.only(names_of(knob_parameters(algorithm))) == series.settings;
}

// The label of the series, or empty if there are to be no speed-ups.
std::string choose_baseline(const Findings& findings, const TableRecord& record,
                            const std::string& asked) {
  if (asked.empty() && record.is_study()) return "";
  const std::vector<Series> timed = series_with_times(findings);
  if (timed.size() < 2) return "";
  if (asked.empty()) return timed.front().label;
  if (std::ranges::count(timed, asked, &Series::label) > 0) return asked;

  std::vector<Series> matches = timed;
  std::erase_if(matches, [&](const Series& series) {
    return variant_of(series) != asked || !sets_only_knobs(series, *findings.study.algorithm);
  });
  const auto count_settings = [](const Series& series) { return series.settings.values().size(); };
  return matches.empty() ? "" : std::ranges::min(matches, {}, count_settings).label;
}

Document all_figures(const Findings& findings) {
  Document figures;
  std::vector<std::string> missing;
  for (const PlotSpec& plot : findings.study.plots) {
    const std::vector<Drawing> drawings = to_drawings(make_figure(findings, plot));
    figures.insert(figures.end(), drawings.begin(), drawings.end());
    if (drawings.empty() && !plot.is_optional) missing.push_back(plot.name);
  }
  if (!missing.empty()) {
    figures.emplace_back(Paragraph{"Plots without data: " + join(missing, ", ") + "."});
  }
  return figures;
}

// The speed-ups that were asked for, or else the first.
std::span<const TableSpec> table_for_terminal(const Study& study, const std::string& baseline) {
  const std::span<const TableSpec> tables = study.tables;
  if (tables.empty()) return {};
  const bool has_speedups = !baseline.empty() && !tables.back().speedup_over.empty();
  return has_speedups ? tables.last(1) : tables.first(1);
}

}  // namespace

std::vector<std::string> baselines_of(const SharedTable& table,
                                      const std::vector<Algorithm>& algorithms) {
  const Findings findings = read_findings(table, algorithms);
  std::vector<std::string> names;
  for (const Series& series : findings.study.series) {
    for (const std::string& name : {variant_of(series), series.label}) {
      if (!choose_baseline(findings, table.record, name).empty()) names.push_back(name);
    }
  }
  return names;
}

Section describe_study(const SharedTable& table, const std::vector<Algorithm>& algorithms,
                       const std::string& baseline) {
  const TableRecord& record = table.record;
  Findings findings = read_findings(table, algorithms);
  const std::string base_series = choose_baseline(findings, record, baseline);
  if (!base_series.empty()) add_speedups(base_series, findings.study);
  const Study& study = findings.study;
  const Paragraph settings{
      record.settings.empty() ? "" : "Unless the study sets them: " + record.settings};
  Section section{.title = study.title};
  append({settings}, section.brief);
  append({settings, Paragraph{study.description}, describe_series(study)}, section.body);
  for (const Measured& run : findings.runs) {
    const Verdicts verdicts = judge_all(study, run);
    section.verdicts.push_back(verdicts);
    append({verdicts}, section.body);
    if (has_decided_claim(verdicts)) append({verdicts}, section.brief);
  }
  append(tables_with_notes(findings, table_for_terminal(study, baseline)), section.brief);
  append(all_figures(findings), section.body);
  append(tables_with_notes(findings, study.tables), section.body);
  append({list_knobs(findings)}, section.body);
  if (record.scale == "quick") {
    append(describe_publication(read_publication(table, algorithms)), section.body);
  }
  append({List{"Assumed:", study.assumptions},
          Paragraph{study.source.empty() ? "" : "Source: " + study.source}},
         section.body);
  return section;
}

}  // namespace triptych
