#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cases/axes.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/commands/two_builds.hpp"
#include "harness/cli/json.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/report/sections/comparison.hpp"
#include "harness/report/sections/machine.hpp"
#include "harness/report/writers/markdown.hpp"
#include "harness/results/rows.hpp"
#include "harness/results/stored_kernels.hpp"

namespace triptych {
namespace {

// Empty means all stages.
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

StoredRun open_run(const std::string& folder, const Console& console) {
  if (std::error_code unknown; std::filesystem::is_regular_file(folder, unknown)) {
    throw bad_input(folder + ": a file, and not the folder of a run; two programs take --builds");
  }
  StoredRun run = open_runs({folder}).front();
  for (const std::string& gap : run.gaps()) console.warn(join({folder, gap}, ": "));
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
               {"verdict", to_string(compared.ratio.change)},
               {"cause", typed_json(compared.ratio.cause)}});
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

// `remedy` is the advice printed if some times are too noisy to judge.
int judge_regressions(const Comparison& comparison, double percent, const std::string& remedy,
                      const Console& console) {
  std::size_t regressions = 0;
  std::size_t unclear = 0;
  for (const ComparedStage& compared : comparison.stages) {
    const Ratio& ratio = compared.ratio;
    const bool past = ratio.value > 1 + percent / 100;
    if (ratio.change == Change::broken || (ratio.change == Change::slower && past)) {
      ++regressions;
    } else if (past || (ratio.change == Change::unclear && ratio.value > 0)) {
      ++unclear;
    }
  }
  if (unclear > 0) {
    console.warn(fmt::format("for {}, this cannot tell a slowdown of {} % from noise. {}",
                             counted(unclear, "time"), format_number(percent), remedy));
  }
  if (regressions == 0) return kExitDone;
  console.say(fmt::format("error: {}: broken, or slower by more than {} %",
                          counted(regressions, "regression"), format_number(percent)));
  return kExitWrong;
}

// Without --fail-above, this is the change that --builds looks for.
double percent_of(const Request& request) {
  return request.number({.name = "fail-above", .range = {0, 1e6}}, 5);
}

int compare_programs(const Request& request) {
  const double percent = percent_of(request);
  const Comparison comparison = compare_builds(request, chosen_stages(request), percent);
  if (comparison.stages.empty()) {
    throw bad_input("the two builds have no case with that stage in common");
  }
  if (request.has("json")) {
    print_as_json(comparison, {});
  } else {
    request.console.print(to_terminal(describe_comparison(comparison)));
  }
  if (!request.has("fail-above")) return kExitDone;
  return judge_regressions(comparison, percent,
                           "A larger problem or --budget, or a quieter machine, may tell.",
                           request.console);
}

void refuse_what_needs_builds(const Request& request) {
  const Settings given =
      request.settings.with(request.flags.only({"backend", "variant", "device", "budget"}));
  if (request.algorithm == nullptr && given.values().empty()) return;
  const std::string what =
      request.algorithm != nullptr ? request.algorithm->name : "--" + given.values().begin()->first;
  throw bad_input(what + " is for --builds; of two stored runs, every case is compared");
}

int compare_stored_runs(const Request& request) {
  refuse_what_needs_builds(request);
  const double percent = percent_of(request);
  const std::vector<std::string> stages = chosen_stages(request);
  const StoredRun before = open_run(request.operands.at(0), request.console);
  const StoredRun after = open_run(request.operands.at(1), request.console);
  const std::vector<Algorithm> algorithms =
      with_stored_kernels(request.algorithms, {before, after});
  const Comparison comparison = compare_runs(before, after, stages, algorithms);
  if (comparison.stages.empty()) {
    throw bad_input(fmt::format(
        "{} and {} have no case with that stage in common; sweep both with the same settings",
        request.operands.at(0), request.operands.at(1)));
  }
  const std::vector<Cells> differences = list_differences(before, after);
  if (request.has("json")) {
    print_as_json(comparison, differences);
  } else {
    Document document{describe_differences(differences)};
    append(describe_comparison(comparison), document);
    request.console.print(to_terminal(document));
  }
  if (!request.has("fail-above")) return kExitDone;
  const int status = judge_regressions(
      comparison, percent,
      "To time the two builds in turn: triptych compare --builds OLD/triptych NEW/triptych",
      request.console);
  if (!after.gaps().empty()) {
    throw failure("the new run is not whole, and so cannot pass --fail-above");
  }
  return status;
}

int compare(const Request& request) {
  return request.has("builds") ? compare_programs(request) : compare_stored_runs(request);
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .summary = "Tell, case by case, whether one run or build is faster or slower than another",
      .operands =
          {"RUNS",
           "OLD and NEW: two runs' folders, or with --builds two programs and perhaps an algorithm",
           2, 3, 2},
      .takes = Command::Takes::lists,
      .flags = {{"stage", "LIST", "The stages to compare, or all [compute]"},
                {"fail-above", "PERCENT",
                 "Exit with 1 if a case is slower by more than this, or broken"},
                json_flag(),
                {"builds", "", "Time two programs in turn, on the cases that bench would take"},
                backends_flag(),
                variants_flag(),
                device_flag(),
                {"budget", "SECONDS", "How long each program samples a case in one turn [0.1]"}},
      .run = compare};
}

}  // namespace triptych
