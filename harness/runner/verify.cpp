// Runner::verify(): checks every variant on its algorithm's awkward examples.
#include <fmt/format.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cases/conformance.hpp"
#include "harness/measure/measure.hpp"
#include "harness/runner/allowed_knobs.hpp"
#include "harness/runner/session.hpp"

namespace triptych {
namespace {

// Every example with every allowed combination of defines. The first is also taken with each
// example of each knob, for which the other knobs change if a constraint asks for that.
std::vector<Case> kernel_file_cases(const Algorithm& algorithm, const Variant& variant,
                                    const Settings& fixed, Executor& executor) {
  std::vector<Case> cases;
  const auto case_of = [&](const Settings& settings) {
    return within_constraints(make_case(algorithm, variant, settings), settings, executor);
  };
  for (const Settings& example : variant.file->examples) {
    const Case subject = case_of(parse_settings(algorithm.parameters, example).with(fixed));
    std::ranges::move(with_swept_knobs(subject, fixed, executor), std::back_inserter(cases));
  }
  if (cases.empty()) throw nothing_allowed(variant);
  const Settings first = cases.front().problem.with(fixed);
  for (const Knob& knob : variant.knobs) {
    const std::string& name = knob.parameter.name;
    for (const std::string& value : knob.examples) {
      const auto has_value = [&](const Case& subject) { return subject.knobs.text(name) == value; };
      if (fixed.has(name) || std::ranges::any_of(cases, has_value)) continue;
      const Case subject = case_of(first.with({{name, value}}));
      if (broken_constraint(subject, executor) == nullptr) cases.push_back(subject);
    }
  }
  return cases;
}

// Adds the status, the count of cases that passed, their worst error and a note.
void verify_variant(const std::vector<Case>& cases, Session& session, Row& row) {
  constexpr std::size_t kManyCases = 200;
  if (cases.size() > kManyCases) {
    session.remark(fmt::format("{} has {} cases. Give a define one value to take fewer.",
                               label_of(*cases.front().variant), cases.size()));
  }
  double worst = 0;
  int passed = 0;
  row["status"] = "ok";
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Case& subject = cases[index];
    session.worker().compile_ahead(
        std::span(cases).subspan(index, std::min(cases.size() - index, 2 * count_compilers())));
    const Measurement measurement = check(session.worker(), subject);
    session.explain_result(subject, measurement);
    worst = std::max(worst, measurement.error.value_or(0));
    if (measurement.status == Status::ok) {
      ++passed;
      continue;
    }
    row["status"] = to_string(measurement.status);
    row["note"] = describe(subject) + ": " + measurement.note;
    if (measurement.status != Status::unsupported) break;
  }
  row["passed"] = std::to_string(passed);
  row["cases"] = std::to_string(cases.size());
  row["error"] = fmt::format("{:.2g}", worst);
}

}  // namespace

CsvTable Runner::verify(const Scope& scope) const {
  Session session(algorithms_, options_, scope, Rivals::left_out);
  session.explain_selection();

  CsvTable table{.columns = {"algorithm", "backend", "variant", "status", "passed", "cases",
                             "error", "tolerance", "note"}};
  for (const Algorithm* algorithm : session.algorithms()) {
    const Settings fixed = session.parsed_settings(*algorithm);
    for (const Variant& variant : algorithm->variants) {
      if (!session.selection().wants(variant)) continue;
      Row& row =
          table.rows.emplace_back(Row{{"algorithm", algorithm->name},
                                      {"backend", to_string(variant.backend)},
                                      {"variant", variant.name},
                                      {"status", "skipped"},
                                      {"tolerance", fmt::format("{:.2g}", variant.tolerance)}});
      if (!session.selection().includes(variant)) continue;
      verify_variant(variant.file != nullptr
                         ? kernel_file_cases(*algorithm, variant, fixed, session.worker())
                         : conformance_cases(*algorithm, variant, fixed),
                     session, row);
    }
  }
  return table;
}

}  // namespace triptych
