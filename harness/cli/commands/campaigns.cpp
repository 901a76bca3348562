// `sweep` and `reproduce`, which both measure cases into a run folder.
#include <ranges>

#include "backends/support/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/json.hpp"

namespace triptych {
namespace {

std::vector<Flag> campaign_flags() {
  return {{"out", "DIR", "The run's folder, new or to resume [one under runs/]"},
          backends_flag(),
          variants_flag(),
          device_flag(),
          shard_flag(),
          samples_flag(),
          timeout_flag(),
          explain_flag(),
          {"dry-run", "", "List the cases that are still to measure, and store nothing"},
          print_all_flag(),
          json_flag()};
}

// Returns the exit status.
int print_campaign(const CampaignResult& result, const Request& request) {
  if (request.has("json")) {
    Json json = Json::array();
    for (const auto& [name, table] : result.tables) append_rows(table, json);
    print_json(json);
  } else {
    for (const Case& subject : result.pending) fmt::print("{}\n", describe(subject));
    const auto names = result.tables | std::views::keys;
    if (result.report) request.console.print_digest(*result.report, {names.begin(), names.end()});
  }
  if (result.report) request.console.announce(*result.report);
  if (result.faults == 0) return kExitDone;
  request.console.say(fmt::format("error: {} wrong or failed", counted(result.faults, "case")));
  return kExitWrong;
}

int sweep(const Request& request) {
  const SweepRequest asked{request.scope(), request.sampling(), request.storage(),
                           request.has("dry-run")};
  return print_campaign(request.runner().sweep(asked), request);
}

int reproduce(const Request& request) {
  ReproduceRequest asked{.scope = request.scope(),
                         .sampling = request.sampling(),
                         .storage = request.storage(),
                         .is_dry_run = request.has("dry-run"),
                         .studies = request.operands,
                         .is_exact = request.has("exact")};
  if (request.has("scale")) asked.scale = to_lower(trim(request.flags.text("scale")));
  if (request.has("time-limit"))
    asked.time_limit_seconds = request.number({.name = "time-limit", .range = {1, 1e7}}, 0);
  return print_campaign(request.runner().reproduce(asked), request);
}

}  // namespace

Command sweep_command() {
  std::vector<Flag> flags = campaign_flags();
  flags.push_back(budget_flag(format_number(SweepRequest::kUsualBudgetSeconds)));
  return {.name = "sweep",
          .summary = "Measure every combination of lists of settings",
          .operands = {kAlgorithmOperand,
                       "One of those that `triptych list` shows, or a problem.toml", 1, 1},
          .takes = Command::Takes::lists,
          .takes_kernels = true,
          .flags = flags,
          .run = sweep};
}

Command reproduce_command() {
  std::vector<Flag> flags = campaign_flags();
  flags.push_back({"scale", "quick|full", "Small sizes, or the publications' own [quick]"});
  flags.push_back(budget_flag(format_number(ReproduceRequest::kQuickBudgetSeconds) +
                              " at quick scale, " +
                              format_number(ReproduceRequest::kFullBudgetSeconds) + " at full"));
  flags.push_back({"time-limit", "SECONDS",
                   "End within this time, and spend what is left on the verdicts that are open"});
  flags.push_back({"exact", "", "Run every case at its full length, however long that takes"});
  return {.name = "reproduce",
          .summary = "Measure the publications' tables, or a study of your own",
          .operands = {"STUDY", "Names from `triptych list`, or .toml files [all]", 0, kAnyNumber},
          .takes = Command::Takes::common,
          .flags = flags,
          .run = reproduce};
}

}  // namespace triptych
