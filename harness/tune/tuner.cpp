#include "harness/tune/tuner.hpp"

#include <algorithm>
#include <span>

#include "backends/support/stopwatch.hpp"
#include "backends/support/text.hpp"
#include "harness/tune/shortening.hpp"

namespace triptych {
namespace {

constexpr double kRunsPerCandidate = 5;  // with its warm-up, its set-up and its part of the finals
constexpr double kShortestRunSeconds = 0.02;
constexpr double kLongestRunSeconds = 0.5;
constexpr double kFinalsShare = 0.25;    // of the time limit
constexpr double kEvenShare = 0.2;       // of the search time, split equally among the groups
constexpr double kContenderRatio = 1.1;  // to the best time, beyond which a candidate is dropped
constexpr std::size_t kMaxFinalists = 3;

// Knobs that change the same stage's time are searched together, and apart from the others.
struct Group {
  std::string stage;
  std::vector<Axis> axes;
  double weight = 1;  // its share of the search time
};

std::vector<Group> group_by_stage(const TuningTask& task) {
  std::vector<Group> groups;
  for (const Knob& knob : task.usual.variant->knobs) {
    const Axis* axis = find_axis(task.axes, knob.parameter.name);
    if (axis == nullptr) continue;
    auto group = std::ranges::find(groups, knob.stage, &Group::stage);
    if (group == groups.end()) group = groups.insert(group, {knob.stage});
    group->axes.push_back(*axis);
  }
  return groups;
}

// A run time short enough that every candidate of the first group can be tried.
double run_seconds_for(const TuningTask& task) {
  const std::vector<Group> groups = group_by_stage(task);
  double runs = kRunsPerCandidate;
  for (const Axis& axis : groups.at(0).axes) runs *= static_cast<double>(axis.values.size());
  return std::clamp(task.seconds / runs, kShortestRunSeconds, kLongestRunSeconds);
}

// A tuning that resumes must time the same problem as before. A kernel file is never shortened,
// since its code and its constraints may depend on the length.
Shortened problem_to_time(const TuningTask& task, Journal& journal, Executor& executor) {
  if (const std::optional<Journal::Heading>& earlier = journal.heading()) {
    Shortened shortened{task.usual, earlier->note};
    shortened.subject.problem = earlier->problem;
    return shortened;
  }
  Shortened shortened{task.usual};
  if (task.usual.variant->file == nullptr)
    shortened = shorten(task.usual, run_seconds_for(task), executor);
  journal.begin({shortened.subject.problem, shortened.note});
  return shortened;
}

// Weights the groups mostly by their stages' times, and sorts the heaviest first. Drops a group
// whose stage the problem lacks.
std::vector<Group> weigh(std::vector<Group> groups, const std::map<std::string, Timing>& stages) {
  std::erase_if(groups, [&](const Group& group) { return !stages.contains(group.stage); });
  double total_ms = 0;
  for (const Group& group : groups) total_ms += stages.at(group.stage).median_ms;
  for (Group& group : groups) {
    const double share = total_ms > 0 ? stages.at(group.stage).median_ms / total_ms : 0;
    group.weight = (1 - kEvenShare) * share + kEvenShare / static_cast<double>(groups.size());
  }
  std::ranges::stable_sort(groups, std::greater{}, &Group::weight);
  return groups;
}

// The candidates for the finals. The top two always qualify, so even a leading default has a rival.
std::vector<Settings> best_few(const std::vector<Attempt>& ranking) {
  std::vector<Settings> best{ranking.front().knobs};
  for (const Attempt& attempt : std::span(ranking).subspan(1)) {
    if (attempt.cost == kNever || best.size() == kMaxFinalists) break;
    if (best.size() >= 2 && attempt.cost > kContenderRatio * ranking.front().cost) break;
    best.push_back(attempt.knobs);
  }
  return best;
}

class Tuner {
 public:
  Tuner(const TuningTask& task, Executor& executor)
      : task_(task),
        executor_(executor),
        journal_(task.journal),
        shortened_(problem_to_time(task, journal_, executor)),
        posed_(executor.pose(shortened_.subject)),
        screener_(shortened_.subject, executor, task.objective),
        tuning_{.usual = shortened_.subject, .notes = {shortened_.note}} {}

  Tuning run() {
    start_ = screener_.screen(task_.usual.knobs, "compute", kNever);
    if (start_.cost == kNever && variant().file != nullptr && posed_.suits_kernel_files)
      find_another_start();
    start_.seconds = screener_.min_seconds();
    if (start_.cost != kNever) {
      resume();
      time_finalists(search_all());
      add_energies();
    }
    tuning_.screened = screener_.cases();
    tuning_.seconds = stopwatch_.seconds() + earlier_seconds_;
    return tuning_;
  }

 private:
  [[nodiscard]] const Variant& variant() const { return *task_.usual.variant; }
  [[nodiscard]] double seconds_left() const {
    return task_.seconds - earlier_seconds_ - stopwatch_.seconds();
  }

  // A kernel file's first values may fail where others do not. This tries some, evenly spread.
  void find_another_start() {
    constexpr std::size_t kMaxTries = 16;
    const KnobSpace space(task_.axes, task_.usual.knobs, variant(), posed_.macros);
    const std::size_t tries = std::min(kMaxTries, space.size());
    for (std::size_t i = 0; i < tries && start_.cost == kNever && search_seconds_left() > 0; ++i) {
      const Settings knobs = space.knobs(i * space.size() / tries);
      if (knobs != task_.usual.knobs) start_ = screener_.screen(knobs, "compute", kNever);
    }
    if (start_.cost == kNever) {
      tuning_.tried = screener_.cases().size();
      tuning_.candidates = std::max(space.size(), tuning_.tried);
      return;
    }
    tuning_.usual.knobs = start_.knobs;
    tuning_.notes.push_back(to_string(task_.usual.knobs) +
                            " has no time, so the default is another");
  }

  // The earlier tuning's time counts, but leaves the finals theirs.
  void resume() {
    for (const Journal::Entry& entry : journal_.earlier_entries()) {
      earlier_seconds_ += entry.seconds;
      if (entry.measurement.status == Status::failed) continue;  // as after too short a timeout
      earlier_attempts_[entry.stage].push_back(screener_.record(entry));
    }
    if (journal_.earlier_entries().empty()) return;
    earlier_seconds_ = std::min(earlier_seconds_, (1 - kFinalsShare) * task_.seconds);
    tuning_.notes.push_back("resumed after " +
                            counted(journal_.earlier_entries().size(), "candidate"));
  }

  [[nodiscard]] double search_seconds_left() const {
    const double finals_seconds = 2 * kMinRounds * start_.seconds;
    return seconds_left() - std::max(kFinalsShare * task_.seconds, finals_seconds);
  }

  std::vector<Group> weighed_groups() {
    std::vector<Group> groups = group_by_stage(task_);
    const auto part =
        std::ranges::find_if(groups, [](const Group& g) { return g.stage != "compute"; });
    if (part == groups.end()) return groups;
    screener_.screen(start_.knobs, part->stage, 0);
    return weigh(groups, screener_.cases().front().measurement.stages);
  }

  // Returns the best few of the heaviest group, each with the best of every later group.
  std::vector<Settings> search_all() {
    const std::vector<Group> groups = weighed_groups();
    std::vector<Settings> best{start_.knobs};
    double weight_left = 1;
    for (const Group& group : groups) {
      const double seconds = search_seconds_left() * group.weight / weight_left;
      weight_left -= group.weight;
      const std::vector<Attempt> ranking = search_group(group, best.front(), seconds);
      if (&group == &groups.front()) {
        best = best_few(ranking);
        continue;
      }
      for (Settings& knobs : best) {
        knobs = knobs.with(ranking.front().knobs.only(names_of(group.axes)));
      }
      std::erase_if(best, [&](const Settings& knobs) {
        return variant().broken_constraint(posed_.macros.with(knobs)) != nullptr;
      });
    }
    return best;
  }

  [[nodiscard]] SearchOptions search_options(double seconds) const {
    SearchOptions options{.seconds = seconds,
                          .announce = std::bind_front(&Screener::announce, &screener_)};
    if (posed_.settings.has("seed")) options.seed = posed_.settings.integer("seed");
    if (variant().file != nullptr && variant().file->compile)
      options.lookahead = count_compilers() + count_compilers() / 2;
    return options;
  }

  std::vector<Attempt> search_group(const Group& group, const Settings& from, double seconds) {
    const Screen screen = [&](const Settings& knobs, double best_cost) {
      const Journal::Entry entry =
          screener_.measure(knobs, group.stage, kContenderRatio * best_cost);
      journal_.add(entry);
      return screener_.record(entry);
    };
    const KnobSpace space(group.axes, from, variant(), posed_.macros);
    std::vector<Attempt> ranking{{from}};
    for (const Attempt& attempt : earlier_attempts_[group.stage]) {
      if (attempt.knobs != from && space.find(attempt.knobs)) ranking.push_back(attempt);
    }
    if (seconds > 0 || ranking.size() > 1) {
      const bool timed = group.stage == "compute" && from == start_.knobs;
      ranking.front() = timed ? start_ : screener_.screen(from, group.stage, kNever);
      ranking = search(space, ranking, screen, search_options(seconds));
      executor_.finish_compiling();
    }
    const std::size_t others = space.size() - (space.find(from) ? 1 : 0);
    tuning_.candidates += others;
    tuning_.tried += ranking.size() - 1;
    if (others > 0 && ranking.size() == 1) {
      tuning_.notes.push_back("`time-limit` is too short to search " +
                              join(names_of(group.axes), " and "));
    }
    return ranking;
  }

  void time_finalists(std::vector<Settings> finalists) {
    std::erase(finalists, start_.knobs);
    if (finalists.empty()) {
      if (tuning_.tried == tuning_.candidates) {
        tuning_.notes.emplace_back("there is no other candidate that runs");
      }
      return;
    }
    // Plan for 1.5 times the minimum of rounds, since few rounds give a wide interval.
    const double affordable = seconds_left() / (1.5 * kMinRounds * start_.seconds) - 1;
    finalists.resize(std::clamp<double>(affordable, 1, static_cast<double>(finalists.size())));
    if (task_.previous_winner && *task_.previous_winner != start_.knobs)
      add_once(finalists, *task_.previous_winner);

    // Many short turns tell more than a few long ones.
    const Turn turn = [&](const Settings& knobs) { return screener_.screen(knobs, "compute", 0); };
    tuning_.lead = run_finals(start_.knobs, finalists, turn, seconds_left());
  }

  // It takes about two seconds, beyond the time limit.
  void add_energies() {
    const bool is_known = task_.objective == Objective::energy;
    if (is_known || variant().file == nullptr ||
        !executor_.device(variant().backend).reports_energy)
      return;
    screener_.add_energy(start_.knobs);
    if (tuning_.winner() != start_.knobs) screener_.add_energy(tuning_.winner());
  }

  Stopwatch stopwatch_;
  const TuningTask& task_;
  Executor& executor_;
  Journal journal_;
  Shortened shortened_;
  PosedProblem posed_;
  Screener screener_;
  std::map<std::string, std::vector<Attempt>> earlier_attempts_;  // by stage
  double earlier_seconds_ = 0;
  Tuning tuning_;
  Attempt start_;  // the first screening of the default
};

}  // namespace

const Measurement* Tuning::measurement_of(const Settings& knobs) const {
  const auto found =
      std::ranges::find(screened, knobs, [](const Screened& each) { return each.subject.knobs; });
  return found == screened.end() ? nullptr : &found->measurement;
}

Tuning tune(const TuningTask& task, Executor& executor) {
  return Tuner(task, executor).run();
}

}  // namespace triptych
