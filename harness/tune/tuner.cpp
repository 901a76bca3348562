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

SearchSpace search_space(const TuningTask& task, const Group& group, const Settings& start) {
  return make_search_space(group.axes, start, *task.usual.variant);
}

// A run time short enough that every candidate of the first group can be tried.
double run_seconds_for(const TuningTask& task) {
  const std::size_t candidates =
      search_space(task, group_by_stage(task).at(0), task.usual.knobs).candidates.size();
  const double seconds = task.seconds / (kRunsPerCandidate * static_cast<double>(candidates));
  return std::clamp(seconds, kShortestRunSeconds, kLongestRunSeconds);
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
    if (attempt.ms == kNever || best.size() == kMaxFinalists) break;
    if (best.size() >= 2 && attempt.ms > kContenderRatio * ranking.front().ms) break;
    best.push_back(attempt.knobs);
  }
  return best;
}

class Tuner {
 public:
  Tuner(const TuningTask& task, Executor& executor)
      : task_(task),
        shortened_(shorten(task.usual, run_seconds_for(task), executor)),
        screener_(shortened_.subject, executor),
        tuning_{.usual = shortened_.subject, .notes = {shortened_.note}} {}

  Tuning run() {
    start_ = screener_.screen(task_.usual.knobs, "compute", kNever);
    start_.seconds = screener_.min_seconds();
    if (start_.ms != kNever) time_finalists(search_all());
    tuning_.screened = screener_.cases();
    tuning_.seconds = stopwatch_.seconds();
    return tuning_;
  }

 private:
  [[nodiscard]] double seconds_left() const { return task_.seconds - stopwatch_.seconds(); }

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
        return task_.usual.variant->broken_constraint(knobs) != nullptr;
      });
    }
    return best;
  }

  std::vector<Attempt> search_group(const Group& group, const Settings& from, double seconds) {
    const Screen screen = [&](const Settings& knobs, double best_ms) {
      return screener_.screen(knobs, group.stage, kContenderRatio * best_ms);
    };
    const SearchSpace space = search_space(task_, group, from);
    std::vector<Attempt> ranking{{from}};
    if (seconds > 0) {
      const bool timed = group.stage == "compute" && from == start_.knobs;
      ranking = search(space, timed ? start_ : screen(from, kNever), screen, seconds);
    }
    const std::size_t others = space.candidates.size() - 1;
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

  Stopwatch stopwatch_;
  const TuningTask& task_;
  Shortened shortened_;
  Screener screener_;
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
