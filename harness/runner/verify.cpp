// Runner::verify(): checks every variant on its algorithm's awkward examples.
#include <fmt/format.h>

#include <algorithm>

#include "harness/cases/conformance.hpp"
#include "harness/measure/measure.hpp"
#include "harness/runner/session.hpp"

namespace triptych {
namespace {

// Adds the status, the count of cases that passed, their worst error and a note.
void verify_variant(const std::vector<Case>& cases, Executor& executor, Row& row) {
  double worst = 0;
  int passed = 0;
  row["status"] = "ok";
  for (const Case& subject : cases) {
    const Measurement measurement = check(executor, subject);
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
  Session session(algorithms_, options_, scope);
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
      verify_variant(conformance_cases(*algorithm, variant, fixed), session.worker(), row);
    }
  }
  return table;
}

}  // namespace triptych
