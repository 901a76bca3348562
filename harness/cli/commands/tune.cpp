#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "backends/support/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/console.hpp"
#include "harness/report/sections/tuning.hpp"
#include "harness/results/shards.hpp"
#include "harness/runner/selection.hpp"
#include "harness/runner/tuned_knobs.hpp"
#include "harness/runner/tuning_log.hpp"

namespace triptych {
namespace {

constexpr double kUsualSeconds = 30;

// A knob that was given one value is fixed at it, and one that was given several is searched among
// those.
TuningTask plan_task(const Request& request, const Case& problem, const DeviceInfo& device) {
  TuningTask task{
      .usual = problem,
      .seconds = request.number({.name = "time-limit", .range = {0.01, 1e6}}, kUsualSeconds)};
  const std::vector<Axis> given = listed_axes(request, knob_parameters(*problem.algorithm));
  for (const Axis& axis : given) {
    for (const std::string& value : axis.values) require_value(axis.name, value);
  }
  for (const Knob& knob : problem.variant->knobs) {
    const Axis* axis = find_axis(given, knob.parameter.name);
    if (axis == nullptr) {
      task.axes.push_back({knob.parameter.name, knob.candidates(device)});
    } else if (axis->values.size() == 1) {
      task.fixed.set(axis->name, axis->values.front());
    } else {
      task.axes.push_back(*axis);
    }
  }
  task.usual.knobs = problem.knobs.with(task.fixed);
  return task;
}

void plan_tasks(const Request& request, const Algorithm& algorithm, const Selection& selection,
                DevicePool& devices, std::vector<TuningTask>& tasks) {
  std::vector<Parameter> parameters = algorithm.parameters;
  std::ranges::move(condition_parameters(), std::back_inserter(parameters));
  for (const Settings& problem : combinations(listed_axes(request, parameters))) {
    for (const Variant& variant : algorithm.variants) {
      if (!selection.includes(variant)) continue;
      const TuningTask task = plan_task(request, make_case(algorithm, variant, problem),
                                        devices.get(variant.backend).info());
      if (!task.axes.empty()) tasks.push_back(task);
    }
  }
}

// Two tasks with one key would overwrite each other's winner.
void require_different_keys(const std::vector<TuningTask>& tasks, Measurer& measurer) {
  std::map<std::string, Case> by_key;
  for (const TuningTask& task : tasks) {
    const TuningKey key = tuning_key(task.usual, task.fixed, measurer);
    const auto [other, is_new] = by_key.emplace(key.algorithm + key.variant + key.size, task.usual);
    if (is_new) continue;
    throw bad_input(
        fmt::format("one winner serves both {} and {}, as their sizes agree; tune one of them",
                    describe(other->second), describe(task.usual)));
  }
}

// Leaves only this process's own.
Shard take_share(const Request& request, std::vector<TuningTask>& tasks) {
  std::vector<Case> cases(tasks.size());
  std::ranges::transform(tasks, cases.begin(), &TuningTask::usual);
  const Deal deal(cases, request.settings, request.shard());
  std::erase_if(tasks, [&](const TuningTask& task) { return !deal.is_ours(task.usual); });
  return deal.shard();
}

// Names each on stderr.
std::size_t count_faults(const Tuning& tuning) {
  std::size_t faults = 0;
  for (const auto& [subject, measurement] : tuning.screened) {
    if (!is_fault(measurement.status)) continue;
    say(join({describe(subject), to_string(measurement.status), measurement.note}, ": "));
    ++faults;
  }
  return faults;
}

struct Tally {
  std::size_t remembered = 0;
  std::size_t unsettled = 0;  // for want of time or quiet
  std::size_t faults = 0;
};

Tally tune_each(const std::vector<TuningTask>& tasks, Measurer& measurer, const TuningCache& cache,
                TuningLog& log) {
  Tally tally;
  Progress progress(std::vector<double>(tasks.size(), 1));
  for (std::size_t place = 0; place < tasks.size(); ++place) {
    TuningTask task = tasks[place];
    const std::string name = task.usual.algorithm->name + " " + label_of(*task.usual.variant);
    progress.start(name);
    const TuningKey key = tuning_key(task.usual, task.fixed, measurer);
    task.champion = cache.find(key).knobs;
    const Tuning tuning = tune(task, measurer);
    if (tuning.lead && tuning.lead->is_settled()) {
      cache.store(key, tuning.winner());
      ++tally.remembered;
    } else if (tuning.lead || tuning.tried < tuning.candidates) {
      ++tally.unsettled;
    }
    tally.faults += count_faults(tuning);
    progress.finish(place, name + ": " + describe_outcome(log.enter(task, tuning)), false);
    if (!tuning.lost_device) continue;
    say("The device is lost to this process, so the rest is left untuned.");
    break;
  }
  return tally;
}

int run_tuning(const Request& request) {
  if (request.settings.has("rate")) {
    throw bad_input("--rate is not for tune, which times every candidate on the same problem");
  }
  Measurer measurer(request.device());
  const Selection selection(request, request.chosen_algorithms(), measurer.devices());
  std::vector<TuningTask> tasks;
  for (const Algorithm* algorithm : request.chosen_algorithms()) {
    plan_tasks(request, *algorithm, selection, measurer.devices(), tasks);
  }
  if (tasks.empty()) throw bad_input("these variants have no knob left to search");
  require_different_keys(tasks, measurer);
  const double seconds = tasks.front().seconds;
  const TuningCache cache;
  cache.require_writable();
  const Shard shard = take_share(request, tasks);
  TuningLog log(request, measurer, tasks, shard);
  selection.explain();
  say(fmt::format("{} to do, in about {} at most.", counted(tasks.size(), "tuning"),
                  format_duration(seconds * static_cast<double>(tasks.size()))));

  const Tally tally = tune_each(tasks, measurer, cache, log);
  log.conclude();
  say(fmt::format("Remembered {} of {} in {}.", tally.remembered, counted(tasks.size(), "tuning"),
                  cache.folder().string()));
  if (tally.unsettled > 0) say("A longer --time-limit, or a quieter machine, may settle more.");
  if (tally.faults > 0) say("error: " + counted(tally.faults, "candidate") + " wrong or failed");
  return tally.faults > 0 ? kExitWrong : kExitDone;
}

}  // namespace

Command tune_command() {
  return {
      .name = "tune",
      .summary = "Find and remember the best knobs for this device",
      .operands = {kAlgorithmOperand, "Only this one, on the problem that its flags give", 0, 1},
      .takes = Command::Takes::lists,
      .flags = {{"time-limit", "SECONDS",
                 "For each variant [" + format_number(kUsualSeconds) + "]"},
                {"out", "DIR", "Also store every candidate, with a report and heat maps"},
                backends_flag(),
                variants_flag(),
                device_flag(),
                shard_flag(),
                json_flag()},
      .run = run_tuning};
}

}  // namespace triptych
