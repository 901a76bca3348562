#include "harness/cli/two_builds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "algorithms/text.hpp"
#include "harness/cli/json.hpp"
#include "harness/cli/selection.hpp"
#include "harness/io/console.hpp"
#include "harness/io/process.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

constexpr std::size_t kMinBuildRounds = 4;
constexpr std::size_t kMaxBuildRounds = 30;
constexpr double kTurnBudgetSeconds = 0.1;

using Programs = std::array<std::string, 2>;  // the old and the new

std::string require_program(const std::string& path) {
  if (std::error_code unknown; !std::filesystem::is_regular_file(path, unknown)) {
    throw bad_input(path + ": --builds takes two programs, such as build/triptych");
  }
  const std::string program = std::filesystem::absolute(path);
  const Finished version = run_process({program, "--version"}).value_or(Finished{});
  if (!version.output.starts_with("Triptych")) throw bad_input(path + ": not a build of Triptych");
  say(fmt::format("{} is {}.", path, trim(version.output)));
  return program;
}

// Knobs that were not given are left to each build, since its defaults are part of it.
Settings given_settings(const Case& subject, const Request& request) {
  Settings settings = subject.problem.with(subject.conditions).with(subject.knobs);
  for (const std::string& knob : names_of(parameters_of(subject.variant->knobs))) {
    if (!request.settings.has(knob)) settings.erase(knob);
  }
  return settings;
}

std::vector<std::string> run_arguments(const Case& subject, const Request& request) {
  const Effort effort = request.effort(kTurnBudgetSeconds);
  Settings flags = given_settings(subject, request)
                       .with({{"backend", to_string(subject.variant->backend)},
                              {"variant", subject.variant->name},
                              {"budget", format_number(effort.budget_seconds)}});
  if (subject.variant->backend != Backend::cpu)
    flags.set("device", std::to_string(request.device()));
  std::vector<std::string> words{"run", subject.algorithm->name, "--untuned", "--json"};
  for (const auto& [name, value] : flags.values())
    words.push_back(fmt::format("--{}={}", name, value));
  return words;
}

// One row for each stage. None if the build does not know the case.
std::vector<Row> run_build(const std::string& program, std::vector<std::string> words) {
  words.insert(words.begin(), program);
  const Finished child = run_process(words).value_or(Finished{});
  std::vector<Row> rows = parse_json_rows(child.output);
  if (!rows.empty() || child.status == kExitBadUsage) return rows;
  return {{{"stage", "compute"}, {"status", to_string(Status::failed)}}};
}

// One case, on both builds.
class Duel {
 public:
  Duel(const Case& subject, const Request& request, std::vector<std::string> stages)
      : blank_{.algorithm = subject.algorithm,
               .variant = label_of(*subject.variant),
               .settings = given_settings(subject, request)},
        description_(describe(subject)),
        arguments_(run_arguments(subject, request)),
        stages_(std::move(stages)) {}

  // The builds take turns at going first.
  void play_round(const Programs& programs) {
    const std::size_t first = rounds_.size() % 2;
    Round& round = rounds_.emplace_back();
    for (const std::size_t side : {first, 1 - first}) {
      round.at(side) = run_build(programs.at(side), arguments_);
    }
  }

  [[nodiscard]] bool is_settled(std::size_t comparisons, double percent) const {
    if (!both_ran(rounds_.back()) || rounds_.size() == kMaxBuildRounds) return true;
    if (rounds_.size() < kMinBuildRounds) return false;
    return std::ranges::all_of(timed_stages(), [&](const std::string& stage) {
      const Ratio ratio = compare(stage, comparisons).ratio;
      const double limit = 1 + percent / 100;
      if (ratio.value > limit) return ratio.change == Change::slower;
      return median_interval(ratios_of(stage)).high <= limit && ratio.change != Change::unclear;
    });
  }

  void enter_into(Comparison& comparison, std::size_t comparisons) const {
    const auto& [before, after] = rounds_.back();
    if (before.empty() && after.empty()) {
      throw bad_input("neither build can run " + description_ + "; try `run` with each");
    }
    if (before.empty() || after.empty()) {
      (before.empty() ? comparison.only_after : comparison.only_before).push_back(description_);
    } else if (!both_ran(rounds_.back())) {
      ComparedStage& compared = comparison.stages.emplace_back(blank_);
      compared.stage = "compute";
      compared.before = read_stage(before, "compute");
      compared.after = read_stage(after, "compute");
      compared.ratio = weigh_change(compared.before, compared.after, {});
    } else {
      for (const std::string& stage : timed_stages()) {
        comparison.stages.push_back(compare(stage, comparisons));
      }
    }
  }

 private:
  using Round = std::array<std::vector<Row>, 2>;

  static bool both_ran(const Round& round) {
    return std::ranges::all_of(round, [](const std::vector<Row>& rows) {
      return !rows.empty() && read_stage(rows, "compute").ok();
    });
  }

  // Those that were asked for, and that took time on both builds in every round.
  [[nodiscard]] std::vector<std::string> timed_stages() const {
    std::vector<std::string> names;
    for (const Row& row : rounds_.front().front()) {
      const std::string stage = cell(row, "stage");
      const bool is_wanted = stages_.empty() || contains(stages_, stage);
      if (is_wanted && ratios_of(stage).size() == rounds_.size()) names.push_back(stage);
    }
    return names;
  }

  [[nodiscard]] std::vector<double> ratios_of(const std::string& stage) const {
    std::vector<double> ratios;
    for (const auto& [before, after] : rounds_) {
      const double old_ms = read_stage(before, stage).ms;
      const double new_ms = read_stage(after, stage).ms;
      if (old_ms > 0 && new_ms > 0) ratios.push_back(new_ms / old_ms);
    }
    return ratios;
  }

  [[nodiscard]] Reading median_reading(std::size_t side, const std::string& stage) const {
    std::vector<Reading> readings;
    for (const Round& round : rounds_) readings.push_back(read_stage(round.at(side), stage));
    std::ranges::sort(readings, {}, &Reading::ms);
    return readings[readings.size() / 2];
  }

  [[nodiscard]] ComparedStage compare(const std::string& stage, std::size_t comparisons) const {
    ComparedStage compared = blank_;
    compared.stage = stage;
    compared.before = median_reading(0, stage);
    compared.after = median_reading(1, stage);
    compared.ratio = weigh_rounds(ratios_of(stage), compared.before, compared.after, comparisons);
    return compared;
  }

  ComparedStage blank_;
  std::string description_;
  std::vector<std::string> arguments_;
  std::vector<std::string> stages_;
  std::vector<Round> rounds_;
};

std::vector<Duel> plan_duels(const Request& request, const std::vector<std::string>& stages) {
  Measurer measurer(request.device());
  const Selection selection(request, request.chosen_algorithms(), measurer.devices());
  selection.explain();
  std::vector<Duel> duels;
  for (const Case& subject : benchmark_cases(request, selection, measurer)) {
    measurer.workloads().pose(*subject.algorithm, subject.problem);  // Bad input shows first.
    duels.emplace_back(subject, request, stages);
  }
  return duels;
}

}  // namespace

Comparison compare_builds(const Request& request, const std::vector<std::string>& stages,
                          double percent) {
  const Programs programs{require_program(request.operands.at(0)),
                          require_program(request.operands.at(1))};
  std::vector<Duel> duels = plan_duels(request, stages);
  const std::size_t comparisons = duels.size() * (stages.empty() ? common_stages() : stages).size();

  std::vector<Duel*> open;
  for (Duel& duel : duels) open.push_back(&duel);
  for (int round = 1; !open.empty(); ++round) {
    say(fmt::format("Round {}: {}.", round, counted(open.size(), "case")));
    for (Duel* duel : open) duel->play_round(programs);
    std::erase_if(open, [&](const Duel* duel) { return duel->is_settled(comparisons, percent); });
  }
  Comparison comparison;
  for (const Duel& duel : duels) duel.enter_into(comparison, comparisons);
  return comparison;
}

}  // namespace triptych
