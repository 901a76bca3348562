#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/json.hpp"
#include "harness/report/writers/markdown.hpp"

namespace triptych {
namespace {

// A note may be a compiler's whole message, so the notes follow the table.
void print_as_text(const CsvTable& table, const Console& console) {
  Cells columns = table.columns;
  std::erase(columns, "note");
  std::vector<Cells> lines{columns};
  std::string notes;
  for (const Row& row : table.rows) {
    Cells& line = lines.emplace_back();
    for (const std::string& column : columns) line.push_back(cell(row, column));
    if (!cell(row, "note").empty()) notes += "\n" + trim(cell(row, "note")) + "\n";
  }
  console.print(plain_table(lines) + notes);
}

int verify(const Request& request) {
  const CsvTable table = request.runner().verify(request.scope());
  if (request.has("json")) {
    print_rows(table);
  } else {
    print_as_text(table, request.console);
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
          .takes_kernels = true,
          .flags = {backends_flag(), variants_flag(), device_flag(), timeout_flag(), explain_flag(),
                    json_flag()},
          .run = verify};
}

}  // namespace triptych
