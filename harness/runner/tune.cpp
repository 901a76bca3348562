// Runner::tune(): plans the tunings, runs them and stores their winners.
#include <fmt/format.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/cases/knob_space.hpp"
#include "harness/kernels/header.hpp"
#include "harness/kernels/user_algorithm.hpp"
#include "harness/report/labels.hpp"
#include "harness/report/sections/tuning.hpp"
#include "harness/results/build_info.hpp"
#include "harness/results/shards.hpp"
#include "harness/runner/allowed_knobs.hpp"
#include "harness/runner/tuned_knobs.hpp"
#include "harness/runner/tuning_log.hpp"
#include "harness/tune/winners.hpp"

namespace triptych {
namespace {

constexpr const char* kHeaderMark = "Tuned by Triptych";

// Refuses a space that is empty or too large, before any work. If the defaults break a constraint,
// the candidate most like them takes their place.
void start_within_constraints(TuningTask& task, Executor& executor) {
  const Variant& variant = *task.usual.variant;
  if (variant.constraints.empty() && variant.file == nullptr) return;
  const KnobSpace space(task.axes, task.usual.knobs, variant, executor.pose(task.usual).macros);
  if (space.size() == 0) throw nothing_allowed(variant);
  if (broken_constraint(task.usual, executor) != nullptr)
    task.usual.knobs = space.knobs(space.most_like(task.usual.knobs));
}

// A knob that was given one value is fixed at it, and one that was given several is searched among
// those.
TuningTask plan_task(Session& session, const Case& problem, const TuneRequest& request) {
  TuningTask task{.usual = problem, .seconds = request.seconds, .objective = request.objective};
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
  start_within_constraints(task, session.worker());
  return task;
}

void plan_tasks(Session& session, const Algorithm& algorithm, const TuneRequest& request,
                std::vector<TuningTask>& tasks) {
  std::vector<Parameter> parameters = algorithm.parameters;
  std::ranges::move(condition_parameters(), std::back_inserter(parameters));
  for (const Settings& problem : combinations(session.listed_axes(parameters))) {
    for (const Variant& variant : algorithm.variants) {
      if (!session.selection().includes(variant)) continue;
      const TuningTask task = plan_task(session, make_case(algorithm, variant, problem), request);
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

void require_energy(const std::vector<TuningTask>& tasks, Executor& executor) {
  for (const TuningTask& task : tasks) {
    const Variant& variant = *task.usual.variant;
    if (variant.file == nullptr) {
      throw bad_input("`objective=energy` is for kernel files, and " + label_of(variant) +
                      " is built in");
    }
    if (executor.device(variant.backend).reports_energy) continue;
    throw bad_input(
        fmt::format("`objective=energy` needs an NVIDIA GPU that reports it, and {} runs on {}",
                    label_of(variant), executor.info(variant.backend).name));
  }
}

// Opens the file at once, to show that it can be written.
std::unique_ptr<OutputFile> open_header(const Path& path, const std::vector<TuningTask>& tasks,
                                        Session& session) {
  if (tasks.size() != 1) {
    throw bad_input(fmt::format(
        "`header` takes one winner, and this makes {}; choose one problem, `backend` and `variant`",
        tasks.size()));
  }
  const Case& subject = tasks.front().usual;
  for (const Path& source : user_files_of(*subject.algorithm)) require_other_file(path, source);
  for (const InputSpec& input : subject.algorithm->inputs) {
    if (subject.problem.has(input.name)) require_other_file(path, subject.problem.text(input.name));
  }
  if (std::error_code unknown; is_regular_file(path, unknown) && !is_empty(path) &&
                               read_file(path).find(kHeaderMark) == std::string::npos) {
    throw bad_input(path.string() +
                    ": this is not a header from an earlier tuning; name another `header`");
  }
  session.pose(subject);
  return std::make_unique<OutputFile>(path);
}

void write_header(OutputFile& header, const TuningTask& task, const Row& winner, Session& session) {
  if (cell(winner, "status") != "ok") return;
  const TuningKey key = tuning_key(task.usual, task.fixed, session.worker());
  const std::string comment = fmt::format(
      "{}: {} on {}.", kHeaderMark, join({key.algorithm, key.variant, key.size}, " "), key.device);
  header.write(knobs_as_header(*task.usual.variant, knobs_in(winner, "winner"), comment));
  header.commit();
}

// Also reports the first few faults as remarks.
std::size_t count_faults(const Tuning& tuning, Session& session) {
  constexpr std::size_t kMaxRemarks = 5;
  std::size_t faults = 0;
  for (const auto& [subject, measurement] : tuning.screened) {
    if (!is_fault(measurement.status)) continue;
    if (++faults <= kMaxRemarks) {
      session.remark(
          join({describe(subject), to_string(measurement.status), measurement.note}, ": "));
    }
    session.explain_result(subject, measurement);
  }
  if (faults > kMaxRemarks)
    session.remark(fmt::format("And {} more, which `out` would list.", faults - kMaxRemarks));
  return faults;
}

// A tuning resumes only one that was asked for the same.
Path journal_of(const TuningTask& task, const TuningCache& cache, Executor& executor) {
  std::vector<std::string> parts{describe(task.usual), task.usual.algorithm->definition,
                                 task.objective == Objective::time ? "time" : "energy",
                                 build_info().kernel_version};
  for (const Axis& axis : task.axes) parts.push_back(join(axis.values, ","));
  return cache.journal_path(tuning_key(task.usual, task.fixed, executor), join(parts, "\n"));
}

bool is_within_lists(const Settings& knobs, const TuningTask& task, Session& session) {
  return std::ranges::all_of(task.axes, [&](const Axis& axis) {
    const bool was_listed = session.scope().settings.has(axis.name);
    return !was_listed || contains(axis.values, knobs.text(axis.name));
  });
}

std::optional<Settings> previous_winner(const TuningTask& task, const TuningCache::Found& found,
                                        Session& session) {
  if (!found.knobs || !fits_variant(*found.knobs, *task.usual.variant)) return std::nullopt;
  Case subject = task.usual;
  subject.knobs = *found.knobs;
  const bool is_kernel_file = subject.variant->file != nullptr;
  if (is_kernel_file && !is_within_lists(subject.knobs, task, session)) return std::nullopt;
  return broken_constraint(subject, session.worker()) == nullptr ? found.knobs : std::nullopt;
}

// `run` wants the fastest knobs, so a winner by energy is not kept for it.
void remember(const TuningTask& task, const Tuning& tuning, const TuningKey& key,
              const TuningCache& cache, TuneResult& result) {
  if (tuning.measurement_of(tuning.winner())->status != Status::ok) return;
  if (!tuning.lead || !tuning.lead->is_settled()) {
    if (tuning.lead || tuning.tried < tuning.candidates) ++result.unsettled;
  } else if (task.objective == Objective::time) {
    cache.store(key, tuning.winner());
    ++result.remembered;
  }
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
    task.previous_winner = previous_winner(task, cache.find(key), session);
    task.journal = journal_of(task, cache, session.worker());
    const Tuning tuning = tune(task, session.worker());
    remember(task, tuning, key, cache, result);
    result.faults += count_faults(tuning, session);
    log.enter(task, tuning, result);
    const Row& winner = result.winners.at(&algorithm).rows.back();
    session.tell(events::StepFinished{step, name + ": " + describe_outcome(winner)});
  }
  std::error_code gone;
  for (const TuningTask& task : tasks) remove(journal_of(task, cache, session.worker()), gone);
  return result;
}

}  // namespace

TuneResult Runner::tune(const TuneRequest& request) const {
  if (request.scope.settings.has("rate")) {
    throw bad_input("`rate` is not for tune, which times every candidate on the same problem");
  }
  Session session(algorithms_, options_, request.scope, Rivals::left_out);
  std::vector<TuningTask> tasks;
  for (const Algorithm* algorithm : session.algorithms())
    plan_tasks(session, *algorithm, request, tasks);
  if (tasks.empty()) {
    session.explain_selection();
    throw bad_input("no variant that can run has a knob left to search");
  }
  if (request.objective == Objective::energy) require_energy(tasks, session.worker());
  require_different_keys(tasks, session.worker());
  const TuningCache cache;
  cache.require_writable();

  Storage storage = request.storage;
  storage.shard = take_share(request, tasks);
  const auto header = request.header ? open_header(*request.header, tasks, session) : nullptr;
  TuningLog log(session, storage, tasks);
  session.explain_selection();
  session.remark(fmt::format("{} to do, in about {} at most.", counted(tasks.size(), "tuning"),
                             format_duration(request.seconds * static_cast<double>(tasks.size()))));
  TuneResult result = tune_each(tasks, session, cache, log);
  if (header != nullptr)
    write_header(*header, tasks.front(), result.winners.begin()->second.rows.front(), session);
  result.report = log.finish();
  return result;
}

}  // namespace triptych
