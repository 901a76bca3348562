#include <fmt/core.h>

#include <algorithm>

#include "algorithms/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/json.hpp"
#include "harness/io/console.hpp"
#include "harness/measure/axes.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/report/comparison_section.hpp"
#include "harness/report/machine_section.hpp"
#include "harness/report/markdown.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

// None for all.
std::vector<std::string> chosen_stages(const Request& request) {
  if (!request.has("stage")) return {"compute"};
  Parameter flag{.name = "stage", .type = Parameter::Type::choice, .choices = common_stages()};
  for (const Algorithm& algorithm : request.algorithms) {
    for (const std::string& stage : algorithm.own_stages) add_once(flag.choices, stage);
  }
  flag.choices.emplace_back("all");
  const std::vector<std::string> stages = parse_list(flag, request.flags.text("stage"));
  return contains(stages, "all") ? std::vector<std::string>{} : stages;
}

StoredRun open_run(const std::string& folder) {
  StoredRun run = open_runs({folder}).front();
  for (const std::string& gap : run.gaps()) warn(join({folder, gap}, ": "));
  return run;
}

Json to_json(const ComparedStage& compared) {
  const auto time_of = [](const Reading& reading) {
    return reading.ok() ? Json(reading.ms) : Json();
  };
  const bool has_ratio = compared.ratio.value > 0;
  const std::vector<std::string> variant = split(compared.variant, ' ');
  Json json{{"algorithm", compared.algorithm->name},
            {"backend", variant.front()},
            {"variant", variant.back()}};
  for (const auto& [name, text] : compared.settings.values()) {
    json[column_of(name)] = typed_json(text);
  }
  json.update({{"stage", compared.stage},
               {"old_status", compared.before.status},
               {"new_status", compared.after.status},
               {"old_ms", time_of(compared.before)},
               {"new_ms", time_of(compared.after)},
               {"ratio", has_ratio ? Json(compared.ratio.value) : Json()},
               {"noise", has_ratio ? Json(compared.ratio.noise) : Json()},
               {"verdict", to_string(compared.ratio.change)}});
  return json;
}

void print_as_json(const Comparison& comparison, const std::vector<Cells>& differences) {
  Json json{{"cases", Json::array()},
            {"only_old", comparison.only_before},
            {"only_new", comparison.only_after},
            {"differences", Json::array()}};
  for (const ComparedStage& compared : comparison.stages) {
    json["cases"].push_back(to_json(compared));
  }
  for (const Cells& row : differences) {
    json["differences"].push_back({{"what", row[0]}, {"old", row[1]}, {"new", row[2]}});
  }
  print_json(json);
}

int judge_regressions(const Comparison& comparison, double percent) {
  std::size_t regressions = 0;
  std::size_t doubts = 0;
  for (const ComparedStage& compared : comparison.stages) {
    const auto [change, value, noise] = compared.ratio;
    const bool past = value > 1 + percent / 100;
    if (change == Change::broken || (change == Change::slower && past)) ++regressions;
    if (change == Change::unclear && past) ++doubts;
  }
  if (doubts > 0) {
    warn(counted(doubts, "time") + " past --fail-above, but unclear; a larger --budget may tell");
  }
  if (regressions == 0) return kExitDone;
  say(fmt::format("error: {}: broken, or slower by more than {} %",
                  counted(regressions, "regression"), format_number(percent)));
  return kExitWrong;
}

int compare(const Request& request) {
  const double percent = request.number({.name = "fail-above", .range = {0, 1e6}}, 0);
  const std::vector<std::string> stages = chosen_stages(request);
  const StoredRun before = open_run(request.operands.at(0));
  const StoredRun after = open_run(request.operands.at(1));
  const Comparison comparison = compare_runs(before, after, stages, request.algorithms);
  if (comparison.stages.empty()) {
    throw bad_input(fmt::format(
        "{} and {} have no case with that stage in common; sweep both with the same settings",
        request.operands.at(0), request.operands.at(1)));
  }
  const std::vector<Cells> differences = list_differences(before, after);
  if (request.has("json")) {
    print_as_json(comparison, differences);
  } else {
    fmt::print("{}", to_terminal(describe_comparison(comparison, differences)));
  }
  if (!request.has("fail-above")) return kExitDone;
  const int status = judge_regressions(comparison, percent);
  if (!after.gaps().empty()) {
    throw failure("the new run is not whole, and so cannot pass --fail-above");
  }
  return status;
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .summary = "Tell, case by case, whether one run is faster or slower than another",
          .operands = {"RUNS", "OLD and NEW, two folders that sweep or reproduce made", 2, 2},
          .flags = {{"stage", "LIST", "The stages to compare, or all [compute]"},
                    {"fail-above", "PERCENT",
                     "Exit with 1 if a case is slower by more than this, or broken"},
                    json_flag()},
          .run = compare};
}

}  // namespace triptych
