// Runner::tune(): plans the tunings, runs them and stores their winners.
#include <fmt/format.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/sections/tuning.hpp"
#include "harness/results/shards.hpp"
#include "harness/runner/tuned_knobs.hpp"
#include "harness/runner/tuning_log.hpp"
#include "harness/tune/winners.hpp"

namespace triptych {
namespace {

// If the fixed knobs and the other knobs' defaults break a constraint, the first valid candidate
// replaces the default.
void start_within_constraints(TuningTask& task) {
  const Variant& variant = *task.usual.variant;
  const Constraint* broken = variant.broken_constraint(task.usual.knobs);
  if (broken == nullptr) return;
  const SearchSpace space = make_search_space(task.axes, task.usual.knobs, variant);
  if (space.candidates.size() == 1) {
    throw bad_input(
        fmt::format("no candidate of {} keeps the rule that {}", label_of(variant), broken->rule));
  }
  task.usual.knobs = space.candidates[1];
}

// A knob that was given one value is fixed at it, and one that was given several is searched among
// those.
TuningTask plan_task(Session& session, const Case& problem, double seconds) {
  TuningTask task{.usual = problem, .seconds = seconds};
  const std::vector<Axis> given = session.listed_axes(knob_parameters(*problem.algorithm));
  for (const Axis& axis : given) {
    for (const std::string& value : axis.values) require_value(axis.name, value);
  }
  for (const Knob& knob : problem.variant->knobs) {
    const Axis* axis = find_axis(given, knob.parameter.name);
    if (axis == nullptr) {
      task.axes.push_back(
          {knob.parameter.name, knob.candidates(session.worker().info(problem.variant->backend))});
    } else if (axis->values.size() == 1) {
      task.fixed.set(axis->name, axis->values.front());
    } else {
      task.axes.push_back(*axis);
    }
  }
  task.usual.knobs = problem.knobs.with(task.fixed);
  start_within_constraints(task);
  return task;
}

void plan_tasks(Session& session, const Algorithm& algorithm, double seconds,
                std::vector<TuningTask>& tasks) {
  std::vector<Parameter> parameters = algorithm.parameters;
  std::ranges::move(condition_parameters(), std::back_inserter(parameters));
  for (const Settings& problem : combinations(session.listed_axes(parameters))) {
    for (const Variant& variant : algorithm.variants) {
      if (!session.selection().includes(variant)) continue;
      const TuningTask task = plan_task(session, make_case(algorithm, variant, problem), seconds);
      if (!task.axes.empty()) tasks.push_back(task);
    }
  }
}

// Two tasks with one key would overwrite each other's winner.
void require_different_keys(const std::vector<TuningTask>& tasks, Executor& executor) {
  std::map<std::string, Case> by_key;
  for (const TuningTask& task : tasks) {
    const TuningKey key = tuning_key(task.usual, task.fixed, executor);
    const auto [other, is_new] = by_key.emplace(key.algorithm + key.variant + key.size, task.usual);
    if (is_new) continue;
    throw bad_input(
        fmt::format("one winner serves both {} and {}, as their sizes agree; tune one of them",
                    describe(other->second), describe(task.usual)));
  }
}

// Removes the tasks that belong to other shards.
Shard take_share(const TuneRequest& request, std::vector<TuningTask>& tasks) {
  std::vector<Case> cases(tasks.size());
  std::ranges::transform(tasks, cases.begin(), &TuningTask::usual);
  const ShardAssignment assignment(cases, request.scope.settings, request.storage.shard);
  std::erase_if(tasks, [&](const TuningTask& task) { return !assignment.is_ours(task.usual); });
  return assignment.shard();
}

// Also reports each fault as a remark.
std::size_t count_faults(const Tuning& tuning, const Session& session) {
  std::size_t faults = 0;
  for (const auto& [subject, measurement] : tuning.screened) {
    if (!is_fault(measurement.status)) continue;
    session.remark(
        join({describe(subject), to_string(measurement.status), measurement.note}, ": "));
    ++faults;
  }
  return faults;
}

TuneResult tune_each(const std::vector<TuningTask>& tasks, Session& session,
                     const TuningCache& cache, TuningLog& log) {
  TuneResult result{.cache = cache.folder(), .tunings = tasks.size()};
  session.tell(events::Planned{std::vector<double>(tasks.size(), 1)});
  for (std::size_t step = 0; step < tasks.size(); ++step) {
    TuningTask task = tasks[step];
    const Algorithm& algorithm = *task.usual.algorithm;
    const std::string name = algorithm.name + " " + label_of(*task.usual.variant);
    session.tell(events::StepStarted{step, 0, name});
    const TuningKey key = tuning_key(task.usual, task.fixed, session.worker());
    task.previous_winner = cache.find(key).knobs;
    const Tuning tuning = tune(task, session.worker());
    if (tuning.lead && tuning.lead->is_settled()) {
      cache.store(key, tuning.winner());
      ++result.remembered;
    } else if (tuning.lead || tuning.tried < tuning.candidates) {
      ++result.unsettled;
    }
    result.faults += count_faults(tuning, session);
    CsvTable& winners = result.winners[&algorithm];
    winners.columns = winner_columns(algorithm);
    winners.rows.push_back(log.enter(task, tuning));
    session.tell(events::StepFinished{step, name + ": " + describe_outcome(winners.rows.back())});
  }
  return result;
}

}  // namespace

TuneResult Runner::tune(const TuneRequest& request) const {
  if (request.scope.settings.has("rate")) {
    throw bad_input("`rate` is not for tune, which times every candidate on the same problem");
  }
  Session session(algorithms_, options_, request.scope);
  std::vector<TuningTask> tasks;
  for (const Algorithm* algorithm : session.algorithms())
    plan_tasks(session, *algorithm, request.seconds, tasks);
  if (tasks.empty()) throw bad_input("these variants have no knob left to search");
  require_different_keys(tasks, session.worker());
  const TuningCache cache;
  cache.require_writable();

  Storage storage = request.storage;
  storage.shard = take_share(request, tasks);
  TuningLog log(session, storage, tasks);
  session.explain_selection();
  session.remark(fmt::format("{} to do, in about {} at most.", counted(tasks.size(), "tuning"),
                             format_duration(request.seconds * static_cast<double>(tasks.size()))));
  TuneResult result = tune_each(tasks, session, cache, log);
  result.report = log.finish();
  return result;
}

}  // namespace triptych
