#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "backends/support/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/json.hpp"
#include "harness/report/sections/tuning.hpp"
#include "harness/report/writers/markdown.hpp"

namespace triptych {
namespace {

void print_winners(const TuneResult& result, const Request& request) {
  Json json = Json::array();
  Document document;
  for (const auto& [algorithm, winners] : result.winners) {
    append_rows(winners, json);
    append(describe_winners(winners.rows, *algorithm), document);
  }
  if (request.has("json")) {
    print_json(json);
  } else {
    request.console.print(to_terminal(document));
  }
}

int tune(const Request& request) {
  const double seconds =
      request.number({.name = "time-limit", .range = {0.01, 1e6}}, TuneRequest::kUsualSeconds);
  TuneRequest asked{request.scope(), request.storage(), seconds};
  if (request.has("header")) asked.header = request.path("header");
  const Parameter objective{
      .name = "objective", .type = Parameter::Type::choice, .choices = {"time", "energy"}};
  if (request.has("objective") && objective.parse(request.flags.text("objective")) == "energy")
    asked.objective = Objective::energy;
  const TuneResult result = request.runner().tune(asked);
  print_winners(result, request);
  const Console& console = request.console;
  if (result.report) console.announce(*result.report);
  console.say(fmt::format("Remembered {} of {} in {}.", result.remembered,
                          counted(result.tunings, "tuning"), result.cache.string()));
  if (result.unsettled > 0)
    console.say("A longer --time-limit, or a quieter machine, may settle more.");
  if (result.faults == 0) return kExitDone;
  console.say("error: " + counted(result.faults, "candidate") + " wrong or failed");
  return kExitWrong;
}

}  // namespace

Command tune_command() {
  return {
      .name = "tune",
      .summary = "Find and remember the best knobs for this device",
      .operands = {kAlgorithmOperand, "Only this one, on the problem that its flags give", 0, 1},
      .takes = Command::Takes::lists,
      .takes_kernels = true,
      .flags = {{"time-limit", "SECONDS",
                 "For each variant [" + format_number(TuneRequest::kUsualSeconds) + "]"},
                {"out", "DIR", "Also store every candidate, with a report and heat maps"},
                {"header", "FILE", "Also write the winner as #define lines"},
                {"objective", "time|energy", "What the winner takes least of [time]"},
                backends_flag(),
                variants_flag(),
                device_flag(),
                timeout_flag(),
                explain_flag(),
                shard_flag(),
                json_flag()},
      .run = tune};
}

}  // namespace triptych
