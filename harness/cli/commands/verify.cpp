#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cases/conformance.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/cli/json.hpp"
#include "harness/measure/measurer.hpp"
#include "harness/report/writers/markdown.hpp"
#include "harness/runner/selection.hpp"

namespace triptych {
namespace {

// Adds the status, the count of cases that passed, their worst error and a note.
void verify_variant(const std::vector<Case>& cases, Measurer& measurer, Row& row) {
  double worst = 0;
  int passed = 0;
  row["status"] = "ok";
  for (const Case& subject : cases) {
    const Measurement measurement = measurer.check(subject);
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

void print_as_text(const CsvTable& table) {
  std::vector<Cells> lines{table.columns};
  for (const Row& row : table.rows) {
    Cells& line = lines.emplace_back();
    for (const std::string& column : table.columns) line.push_back(cell(row, column));
  }
  fmt::print("{}", plain_table(lines));
}

int verify(const Request& request) {
  Measurer measurer(request.device());
  const Selection selection(request, request.chosen_algorithms(), measurer.devices());
  selection.explain();
  CsvTable table{.columns = {"algorithm", "backend", "variant", "status", "passed", "cases",
                             "error", "tolerance", "note"}};
  for (const Algorithm* algorithm : request.chosen_algorithms()) {
    const Settings fixed = parsed_settings(request, *algorithm);
    for (const Variant& variant : algorithm->variants) {
      if (!selection.wants(variant)) continue;
      Row& row =
          table.rows.emplace_back(Row{{"algorithm", algorithm->name},
                                      {"backend", to_string(variant.backend)},
                                      {"variant", variant.name},
                                      {"status", "skipped"},
                                      {"tolerance", fmt::format("{:.2g}", variant.tolerance)}});
      if (!selection.includes(variant)) continue;
      verify_variant(conformance_cases(*algorithm, variant, fixed), measurer, row);
    }
  }
  if (request.has("json")) {
    print_rows(table);
  } else {
    print_as_text(table);
  }
  std::vector<std::string> statuses;
  for (const Row& row : table.rows) statuses.push_back(row.at("status"));
  if (std::ranges::any_of(statuses, [](const std::string& each) { return is_fault(each); })) {
    return kExitWrong;
  }
  if (!contains(statuses, "ok")) throw unsupported("no variant could be verified in full");
  return kExitDone;
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "Check every variant against the reference, on awkward problems",
          .operands = {kAlgorithmOperand, "Only this one", 0, 1},
          .takes = Command::Takes::common,
          .flags = {backends_flag(), variants_flag(), device_flag(), json_flag()},
          .run = verify};
}

}  // namespace triptych
