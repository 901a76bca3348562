#include "harness/report/sections/study.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cases/case.hpp"
#include "harness/report/analysis/claims.hpp"
#include "harness/report/figures/curves.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/sections/tables.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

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
    const std::string variant = to_string(series.backend) + " " + series.variant;
    if (variant == series.label) continue;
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

// Lists the knobs that no table shows, since defaults and tuned values differ between machines.
List list_knobs(const Findings& findings) {
  const Study& study = findings.study;
  std::vector<Parameter> knobs = knob_parameters(*study.algorithm);
  std::erase_if(knobs,
                [&](const Parameter& knob) { return find_axis(study.axes, knob.name) != nullptr; });
  List list{"Knobs:"};
  for (const Measured& run : findings.runs) {
    for (const Series& series : study.series) {
      const std::string used = knobs_used(study, series, run, knobs);
      if (!used.empty()) list.items.push_back(join({series.label, run.name}, ", ") + ": " + used);
    }
  }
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

Document all_tables(const Findings& findings) {
  Document tables;
  for (const TableSpec& spec : findings.study.tables) append(make_tables(findings, spec), tables);
  for (const Measured& run : findings.runs) {
    append({describe_throttling(run), describe_absences(findings.study, run),
            list_faults(findings.study, run)},
           tables);
  }
  return tables;
}

Document describe_publication(const Findings& publication) {
  Document tables = all_tables(publication);
  if (tables.empty()) return {};
  tables.insert(
      tables.begin(),
      Paragraph{"The publication's own times are for its own, larger sizes, and so cannot "
                "be set against those above; `scale=full` measures those sizes."});
  return tables;
}

}  // namespace

Section describe_study(const SharedTable& table, const std::vector<Algorithm>& algorithms) {
  const TableRecord& record = table.record;
  const Findings findings = record.is_study()
                                ? read_study(table, algorithms)
                                : read_sweep(table, find_algorithm(algorithms, record.algorithm));
  const Study& study = findings.study;
  const Paragraph settings{
      record.settings.empty() ? "" : "Unless the study sets them: " + record.settings};
  Section section{.title = study.title};
  append({settings}, section.brief);
  append({settings, Paragraph{study.description}, describe_series(study)}, section.body);
  for (const Measured& run : findings.runs) {
    const Verdicts verdicts = judge_all(study, run);
    append({verdicts}, section.body);
    if (has_decided_claim(verdicts)) append({verdicts}, section.brief);
  }
  const Document tables = all_tables(findings);
  append(tables, section.brief);
  append(tables, section.body);
  append({list_knobs(findings)}, section.body);
  for (const PlotSpec& plot : study.plots) {
    append({to_drawing(make_figure(findings, plot))}, section.body);
  }
  if (record.scale == "quick") {
    append(describe_publication(read_publication(table, algorithms)), section.body);
  }
  append({List{"Assumed:", study.assumptions},
          Paragraph{study.source.empty() ? "" : "Source: " + study.source}},
         section.body);
  return section;
}

}  // namespace triptych
