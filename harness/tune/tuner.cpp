#include "harness/tune/tuner.hpp"

#include <algorithm>
#include <limits>

#include "algorithms/text.hpp"
#include "backends/stopwatch.hpp"
#include "harness/tune/brevity.hpp"

namespace triptych {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr double kRunsPerLimit = 40;     // A run is shortened until this many fit the time limit.
constexpr double kFinalsShare = 0.25;    // of the time limit
constexpr double kContenderRatio = 1.1;  // to the best time, beyond which a candidate is dropped
constexpr std::size_t kMostFinalists = 3;

// Knobs that change the same stage's time are searched together, and apart from the others.
struct Group {
  std::string stage;
  std::vector<Axis> axes;
  double weight = 1;  // in proportion to the stage's time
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

class Tuner {
 public:
  Tuner(const TuningTask& task, Measurer& measurer) : task_(task), measurer_(measurer) {}

  Tuning run() {
    const auto [usual, note] = shorten(task_.usual, task_.seconds / kRunsPerLimit, measurer_);
    tuning_ = {.usual = usual, .note = note};
    const Attempt start = screen(usual.knobs, "compute", kNever);
    if (start.ms != kNever) compete(start);
    tuning_.seconds = stopwatch_.seconds();
    return tuning_;
  }

 private:
  [[nodiscard]] double seconds_left() const { return task_.seconds - stopwatch_.seconds(); }

  void compete(const Attempt& start) {
    const double duel_seconds = 2 * kLeastRounds * start.seconds;
    std::vector<Settings> finalists =
        search_groups(start, std::max(kFinalsShare * task_.seconds, duel_seconds));
    if (finalists.empty()) {
      const bool tried_all = tuning_.tried == tuning_.candidates;
      const char* reason = tried_all ? "no other candidate runs" : "--time-limit is too short";
      tuning_.note = join({tuning_.note, reason}, "; ");
      return;
    }
    if (task_.champion && *task_.champion != start.knobs && !contains(finalists, *task_.champion)) {
      finalists.insert(finalists.begin() + 1, *task_.champion);
    }
    const double affordable = seconds_left() / (kLeastRounds * start.seconds) - 1;
    finalists.resize(std::clamp<double>(affordable, 1, static_cast<double>(finalists.size())));
    // Many short turns tell more than a few long ones.
    const Turn turn = [&](const Settings& knobs) { return screen(knobs, "compute", 0); };
    tuning_.lead = hold_finals(start.knobs, finalists, turn, seconds_left());
    if (tuning_.lost_device()) tuning_.lead.reset();
  }

  // The heaviest group goes first, and its best few are the finalists. Each later group sets its
  // own knobs in all of them.
  std::vector<Settings> search_groups(const Attempt& start, double finals_seconds) {
    const std::vector<Group> groups = weigh(group_by_stage(task_));
    double weight_left = 0;
    for (const Group& group : groups) weight_left += group.weight;

    std::vector<Settings> finalists;
    for (const Group& group : groups) {
      const Settings from = finalists.empty() ? start.knobs : finalists.front();
      tuning_.candidates += count_candidates(group.axes, from) - 1;
      const double seconds = (seconds_left() - finals_seconds) * group.weight / weight_left;
      weight_left -= group.weight;
      if (seconds <= 0) continue;
      const bool timed = group.stage == "compute" && from == start.knobs;
      const std::vector<Attempt> ranking =
          search_group(group, timed ? start : screen(from, group.stage, kNever), seconds);
      tuning_.tried += ranking.size() - 1;
      finalists = finalists.empty() ? best_few(ranking) : adopt(group, ranking.front(), finalists);
    }
    std::erase(finalists, start.knobs);
    return finalists;
  }

  std::vector<Attempt> search_group(const Group& group, const Attempt& from, double seconds) {
    const Screen by_stage = [&](const Settings& knobs, double best_ms) {
      return screen(knobs, group.stage, kContenderRatio * best_ms);
    };
    return search(group.axes, from, by_stage, seconds);
  }

  // The first two whatever their times, so that even a default that leads has a rival.
  static std::vector<Settings> best_few(const std::vector<Attempt>& ranking) {
    std::vector<Settings> best;
    for (const Attempt& attempt : ranking) {
      if (attempt.ms == kNever || best.size() == kMostFinalists) break;
      if (best.size() >= 2 && attempt.ms > kContenderRatio * ranking.front().ms) break;
      best.push_back(attempt.knobs);
    }
    return best;
  }

  static std::vector<Settings> adopt(const Group& group, const Attempt& best,
                                     std::vector<Settings> finalists) {
    for (Settings& knobs : finalists) {
      for (const Axis& axis : group.axes) knobs.set(axis.name, best.knobs.text(axis.name));
    }
    return finalists;
  }

  // Heaviest first, and without those whose stage this problem does not have.
  std::vector<Group> weigh(std::vector<Group> groups) {
    const auto is_part = [](const Group& group) { return group.stage != "compute"; };
    const auto part = std::ranges::find_if(groups, is_part);
    if (part == groups.end()) return groups;
    screen(tuning_.usual.knobs, part->stage, 0);

    const std::map<std::string, Timing>& stages = tuning_.screened.front().measurement.stages;
    std::erase_if(groups, [&](const Group& group) { return !stages.contains(group.stage); });
    for (Group& group : groups) group.weight = stages.at(group.stage).median_ms;
    std::erase_if(groups, [](const Group& group) { return group.weight <= 0; });
    std::ranges::stable_sort(groups, std::greater{}, &Group::weight);
    return groups;
  }

  Attempt screen(const Settings& knobs, const std::string& stage, double hopeless_ms) {
    if (tuning_.lost_device()) return {knobs, kNever, kNever};
    const Stopwatch stopwatch;
    Case subject = tuning_.usual;
    subject.knobs = knobs;
    const Measurement measurement = measurer_.measure_by(
        subject, [&](Sampler& sampler) { sample_briefly(sampler, stage, hopeless_ms); });
    const bool has_time = enter(subject, measurement) && measurement.stages.contains(stage);
    return {knobs, has_time ? measurement.stages.at(stage).median_ms : kNever, stopwatch.seconds()};
  }

  // A case that comes again keeps its first times, and any fault. Returns whether it has none.
  bool enter(const Case& subject, const Measurement& measurement) {
    auto known = std::ranges::find(tuning_.screened, subject, &Screened::subject);
    if (known == tuning_.screened.end())
      known = tuning_.screened.insert(known, {subject, measurement});
    Measurement& kept = known->measurement;
    if (measurement.status != Status::ok) kept = measurement;
    if (kept.status != Status::ok) return false;
    kept.stages.insert(measurement.stages.begin(), measurement.stages.end());
    kept.rates.insert(measurement.rates.begin(), measurement.rates.end());
    return true;
  }

  const TuningTask& task_;
  Measurer& measurer_;
  Stopwatch stopwatch_;
  Tuning tuning_;
};

}  // namespace

const Measurement* Tuning::measurement_of(const Settings& knobs) const {
  const auto found =
      std::ranges::find(screened, knobs, [](const Screened& each) { return each.subject.knobs; });
  return found == screened.end() ? nullptr : &found->measurement;
}

bool Tuning::lost_device() const {
  return std::ranges::any_of(screened, [](const Screened& s) { return s.measurement.device_lost; });
}

Tuning tune(const TuningTask& task, Measurer& measurer) {
  return Tuner(task, measurer).run();
}

}  // namespace triptych
