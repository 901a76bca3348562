#include "harness/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "backends/support/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/results/shards.hpp"

namespace triptych {
namespace {

Path choose_out(const Request& request, const std::vector<Path>& folders) {
  if (folders.size() > 1 && !request.has("out")) {
    throw bad_input("a report on several folders needs one of its own; name it with --out");
  }
  Path out = request.has("out") ? Path(request.flags.text("out")) : folders.front();
  std::vector<Path> own = shard_folders(out);
  const bool holds_a_run = exists(manifest_path(out)) || !own.empty();
  own.push_back(out);
  const auto is_own = [&](const Path& folder) {
    std::error_code unknown;
    return std::ranges::any_of(own, [&](const Path& p) { return equivalent(folder, p, unknown); });
  };
  if (holds_a_run && !std::ranges::all_of(folders, is_own)) {
    throw bad_input(out.string() + ": this run has a report of its own; choose another --out");
  }
  return out;
}

int report(const Request& request) {
  const std::vector<Path> folders(request.operands.begin(), request.operands.end());
  const Path out = choose_out(request, folders);
  const std::string baseline = request.has("baseline") ? trim(request.flags.text("baseline")) : "";
  const Report written = write_report(open_runs(folders), out, request.algorithms, baseline);
  const auto names = written.briefs | std::views::keys;
  request.console.print_digest(written, {names.begin(), names.end()});
  request.console.announce(written);
  return kExitDone;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "Write the tables and plots of stored runs, side by side if there are several",
          .operands = {"DIR", "Folders that sweep, reproduce or tune made", 1, kAnyNumber},
          .flags = {{"out", "DIR", "Where the report, tables/ and figures/ go [the run's folder]"},
                    {"baseline", "SERIES",
                     "Also show the speed-ups over this series, such as 'cpu tuned'"},
                    print_all_flag()},
          .run = report};
}

}  // namespace triptych
