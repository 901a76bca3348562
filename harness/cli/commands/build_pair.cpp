#include "harness/cli/commands/build_pair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/support/text.hpp"
#include "harness/cli/json.hpp"
#include "harness/results/rows.hpp"
#include "harness/system/process.hpp"

namespace triptych {
namespace {

constexpr std::size_t kMinPairRounds = 4;
constexpr std::size_t kMaxPairRounds = 30;
constexpr double kTurnBudgetSeconds = 0.1;
// The status of a case that a build rejects as bad usage, such as a case that it does not know.
constexpr const char* kRefused = "refused";

// Knobs that were not given are left to each build, since its defaults are part of it.
Settings given_settings(const Case& subject, const Request& request) {
  Settings settings = subject.problem.with(subject.conditions).with(subject.knobs);
  for (const std::string& knob : names_of(parameters_of(subject.variant->knobs))) {
    if (!request.settings.has(knob)) settings.erase(knob);
  }
  return settings;
}

std::vector<std::string> run_arguments(const Case& subject, const Request& request) {
  const Effort effort = request.sampling().effort(kTurnBudgetSeconds);
  Settings flags = given_settings(subject, request)
                       .with({{"backend", to_string(subject.variant->backend)},
                              {"variant", subject.variant->name},
                              {"budget", format_number(effort.budget_seconds)}});
  if (subject.variant->backend != Backend::cpu) {
    flags.set("device", std::to_string(request.device()));
  }
  std::vector<std::string> words{"run", subject.algorithm->name, "--untuned", "--json"};
  for (const auto& [name, value] : flags.values()) {
    words.push_back(fmt::format("--{}={}", name, value));
  }
  return words;
}

// A build that prints no rows, or crashes after them, gets one row whose note tells why.
std::vector<Row> run_build(const std::string& program, std::vector<std::string> words) {
  words.insert(words.begin(), program);
  const Finished child = run_process(words).value_or(Finished{});
  const bool crashed = child.status < kExitDone || child.status > kExitBadUsage;
  std::vector<Row> rows = parse_json_rows(child.output);
  if (!crashed && !rows.empty()) return rows;

  const std::string status = child.status == kExitBadUsage ? kRefused : to_string(Status::failed);
  const std::string complaints = trim(child.complaints);
  const std::string last_line = complaints.substr(complaints.rfind('\n') + 1);
  return {{{"stage", "compute"},
           {"status", status},
           {"note", join({crashed ? "it crashed" : "", last_line}, " after: ")}}};
}

bool has_run(const std::vector<Row>& rows) {
  return read_stage(rows, "compute").ok();
}

}  // namespace

BuildPair::BuildPair(const Case& subject, const Request& request, std::vector<std::string> stages)
    : blank_{.algorithm = subject.algorithm,
             .variant = label_of(*subject.variant),
             .settings = given_settings(subject, request)},
      description_(describe(subject)),
      arguments_(run_arguments(subject, request)),
      stages_(std::move(stages)) {}

// The builds take turns at going first. If only the old one fails, that says nothing of the new
// one. The round then does not count, unless the old one has never run in several tries.
void BuildPair::run_round(const Programs& programs) {
  const bool old_goes_first = rounds_played_++ % 2 == 0;
  Round round;
  if (old_goes_first) round.before = run_build(programs.front(), arguments_);
  round.after = run_build(programs.back(), arguments_);
  if (!old_goes_first) round.before = run_build(programs.front(), arguments_);

  if (has_run(round.before) && has_run(round.after)) {
    rounds_.push_back(std::move(round));
  } else if (!has_run(round.after) || (rounds_.empty() && rounds_played_ == kMinPairRounds)) {
    failed_round_ = std::move(round);
  }
}

bool BuildPair::is_settled(std::size_t comparisons, double percent) const {
  if (failed_round_ || rounds_played_ == kMaxPairRounds) return true;
  if (rounds_.empty()) return false;
  const double limit = 1 + percent / 100;
  return std::ranges::all_of(timed_stages(), [&](const std::string& stage) {
    if (rounds_.size() < kMinPairRounds) return false;
    const Ratio ratio = compare(stage, comparisons).ratio;
    if (ratio.value > limit) return ratio.change == Change::slower;
    const bool is_within_limit = median_interval(ratios_of(stage)).high <= limit;
    return is_within_limit && ratio.change != Change::unclear;
  });
}

void BuildPair::enter_into(Comparison& comparison, std::size_t comparisons) const {
  if (failed_round_) {
    enter_failed_round(*failed_round_, comparison);
    return;
  }
  for (const std::string& stage : timed_stages()) {
    comparison.stages.push_back(compare(stage, comparisons));
  }
}

void BuildPair::enter_failed_round(const Round& round, Comparison& comparison) const {
  ComparedStage compared = blank_;
  compared.stage = "compute";
  compared.before = read_stage(round.before, compared.stage);
  compared.after = read_stage(round.after, compared.stage);
  const std::string error_message = cell(round.after.front(), "note");
  const bool is_new = compared.before.status == kRefused;
  if (is_new && compared.after.status == kRefused) {
    throw bad_input(fmt::format("neither build can run {}: {}", description_, error_message));
  }
  const bool is_sound =
      compared.after.ok() || compared.after.status == to_string(Status::unsupported);
  if (is_new && is_sound) {
    comparison.only_after.push_back(description_);
    return;
  }
  compared.ratio =
      is_sound ? compare_times(compared.before, compared.after, {}) : Ratio{Change::broken};
  if (!compared.after.ok()) compared.ratio.cause = error_message;
  comparison.stages.push_back(std::move(compared));
}

// The requested stages that have a positive time on both builds in every round.
std::vector<std::string> BuildPair::timed_stages() const {
  std::vector<std::string> names;
  for (const Row& row : rounds_.front().before) {
    const std::string stage = cell(row, "stage");
    const bool is_wanted = stages_.empty() || contains(stages_, stage);
    if (is_wanted && ratios_of(stage).size() == rounds_.size()) names.push_back(stage);
  }
  return names;
}

std::vector<double> BuildPair::ratios_of(const std::string& stage) const {
  std::vector<double> ratios;
  for (const auto& [before, after] : rounds_) {
    const double old_ms = read_stage(before, stage).ms;
    const double new_ms = read_stage(after, stage).ms;
    if (old_ms > 0 && new_ms > 0) ratios.push_back(new_ms / old_ms);
  }
  return ratios;
}

// The times shown are those of the round closest to the median ratio.
ComparedStage BuildPair::compare(const std::string& stage, std::size_t comparisons) const {
  const std::vector<double> ratios = ratios_of(stage);
  const double median = median_of(ratios);
  const auto middle =
      std::ranges::min_element(ratios, {}, [&](double ratio) { return std::abs(ratio - median); });
  const Round& typical = rounds_.at(middle - ratios.begin());

  ComparedStage compared = blank_;
  compared.stage = stage;
  compared.before = read_stage(typical.before, stage);
  compared.after = read_stage(typical.after, stage);
  compared.ratio = compare_rounds(ratios, compared.before, compared.after, comparisons);
  if (const std::size_t lost = rounds_played_ - rounds_.size(); lost > 0) {
    const std::string failures = "old failed in " + counted(lost, "round");
    compared.ratio.cause = join({compared.ratio.cause, failures}, "; ");
  }
  return compared;
}

}  // namespace triptych
