#include "harness/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/results/manifest.hpp"

namespace triptych {
namespace {

int report(const Request& request) {
  const std::vector<Path> runs(request.operands.begin(), request.operands.end());
  if (runs.size() > 1 && !request.has("out")) {
    throw bad_input("a report on several runs needs a folder of its own; name one with --out");
  }
  const Path out = request.has("out") ? Path(request.flags.text("out")) : runs.front();
  const auto is_out = [&](const Path& run) {
    std::error_code unknown;
    return equivalent(run, out, unknown);
  };
  if (exists(manifest_path(out)) && !std::ranges::all_of(runs, is_out)) {
    throw bad_input(out.string() + ": this run has a report of its own; choose another --out");
  }
  const Report written = write_report(runs, out, request.algorithms);
  fmt::print("{}", written.text);
  warn(written.warnings);
  say("The report is " + written.path.string() + ".");
  return kExitDone;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "Write the tables and plots of stored runs",
          .operands = {"DIR", "Folders that sweep or reproduce made", 1, kAnyNumber},
          .flags = {{"out", "DIR", "Where report.md and figures/ go [the run's own folder]"}},
          .run = report};
}

}  // namespace triptych
