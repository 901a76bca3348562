#include "harness/measure/sampling/forecast.hpp"

#include <algorithm>
#include <cmath>

#include "harness/measure/sampling/ladder.hpp"

namespace triptych {
namespace {

// A shorter probe is mostly overhead, above all on a GPU, and understates the speed.
constexpr double kMinProbeSeconds = 0.05;
constexpr double kMaxProbeSeconds = 0.5;
constexpr double kMaxProbeShare = 0.1;  // of the time that is left

std::vector<std::string> all_linear_axes(const Algorithm& algorithm) {
  std::vector<Parameter> parameters = algorithm.parameters;
  std::erase_if(parameters, [](const Parameter& parameter) { return !parameter.cost_is_linear; });
  return names_of(parameters);
}

}  // namespace

Forecast::Forecast(Executor& executor, const std::vector<Case>& cases, const Deadline& deadline)
    : executor_(executor), deadline_(deadline) {
  for (const Case& subject : cases) cases_[implementation_of(subject)].push_back(subject);
}

Pace Forecast::pace(const Case& subject, const Effort& effort) {
  const std::vector<Probe>& probes = probes_for(subject);
  if (probes.empty()) return {};
  Pace expected = probes.back().pace;
  for (const Probe& probe : probes) {
    expected.loading_seconds = std::max(expected.loading_seconds, probe.pace.loading_seconds);
  }
  expected.run_seconds = whole_run_seconds(subject);
  expected.is_surely_whole = expected.run_seconds < effort.whole_seconds / 4;
  if (!subject.conditions.has("rate")) return after_scaling(expected, subject, effort);

  constexpr double kRunsToFitARate = 15;
  expected.run_seconds = std::min(expected.run_seconds, 1 / subject.conditions.number("rate"));
  expected.trial_seconds = kRunsToFitARate * expected.run_seconds;
  return expected;
}

double Forecast::seconds(const Case& subject, const Effort& effort, Sampling sampling) {
  const Pace expected = pace(subject, effort);
  const double run = expected.run_seconds;
  const double min_seconds = seconds_for_rounds(effort, expected, 0, effort.min_rounds(run));
  if (sampling == Sampling::minimum) return expected.trial_seconds + min_seconds;

  // The number of rounds until a case is steady is unknown, so take the geometric mean of the
  // bounds.
  const double max_seconds = seconds_for_rounds(effort, expected, 0, effort.max_rounds(run));
  return expected.trial_seconds +
         std::sqrt(min_seconds * std::clamp(effort.budget_seconds, min_seconds, max_seconds));
}

// Scales the time of the next larger probe, or else of the largest, in proportion to the work.
double Forecast::whole_run_seconds(const Case& subject) {
  const std::vector<Probe>& probes = probes_for(subject);
  const double work = executor_.pose(subject).work;
  const auto larger = std::ranges::lower_bound(probes, work, {}, &Probe::work);
  const Probe& nearest = larger == probes.end() ? probes.back() : *larger;
  const double overhead = std::min(probes.front().pace.run_seconds, nearest.pace.run_seconds);
  return std::max(overhead, nearest.pace.run_seconds * work / nearest.work);
}

const std::vector<Forecast::Probe>& Forecast::probes_for(const Case& subject) {
  const std::string key = implementation_of(subject);
  if (const auto untried = cases_.extract(key)) probes_[key] = try_variant(untried.mapped());
  return probes_[key];
}

// Starts with the smallest candidate, and goes on to the largest that the last run shows to be
// safe, until a run is long enough to show the speed.
std::vector<Forecast::Probe> Forecast::try_variant(const std::vector<Case>& cases) {
  const std::map<double, Case> candidates = candidates_by_work(cases);
  std::vector<Probe> probes;
  for (auto next = candidates.begin(); next != candidates.end() && deadline_.seconds_left() > 0;) {
    const std::optional<Probe> probe = try_case(next->second);
    if (!probe) break;
    probes.push_back(*probe);
    const double seconds = probe->pace.run_seconds;
    if (probe->compute_seconds >= std::max(kMinProbeSeconds, 0.8 * seconds)) break;
    const auto safe = std::prev(candidates.upper_bound(safe_growth(probe->pace) * probe->work));
    if (safe == next) break;
    next = safe;
  }
  return probes;
}

// The largest factor by which the next probe's work may exceed the last one's.
double Forecast::safe_growth(const Pace& last) const {
  const double whole_seconds = last.loading_seconds + last.setup_seconds + last.run_seconds;
  const double within_deadline = kMaxProbeShare * deadline_.seconds_left() / whole_seconds;
  return std::max(std::min(kMaxProbeSeconds / last.run_seconds, within_deadline), 1.0);
}

// The cases, their shorter versions, and the algorithm's benchmark problem if all those are larger.
// The benchmark is known to be quick, so the probing never starts with a long run.
std::map<double, Case> Forecast::candidates_by_work(const std::vector<Case>& cases) {
  const Case& first = cases.front();
  const Algorithm& algorithm = *first.algorithm;
  std::map<double, Case> candidates;
  const auto add = [&](Case subject) {
    subject.conditions.erase("rate");
    try {
      const double work = executor_.pose(subject).work;
      if (work > 0) candidates.emplace(work, std::move(subject));
    } catch (const Error&) {
      return;  // A problem's files may fix its length.
    }
  };
  for (const Case& subject : cases) {
    add(subject);
    for (Ladder ladder(subject, all_linear_axes(algorithm)); !ladder.is_at_top(); ladder.climb(8)) {
      add(ladder.rung());
    }
  }
  const Settings benchmark = parse_settings(algorithm.parameters, algorithm.benchmark);
  const Case quick = make_case(algorithm, *first.variant, benchmark.with(first.knobs));
  if (candidates.empty() || executor_.pose(quick).work < candidates.begin()->first) add(quick);
  return candidates;
}

std::optional<Forecast::Probe> Forecast::try_case(const Case& subject) {
  Probe probe{.work = executor_.pose(subject).work};
  const auto fault = catch_fault([&] {
    executor_.warm_up(subject);
    const Stopwatch loading;
    executor_.load(subject);
    probe.pace.loading_seconds = loading.seconds();

    const Stopwatch setting_up;
    executor_.set_up(StandIn::skip);
    probe.pace.setup_seconds = setting_up.seconds();
    const Run run = executor_.run(RunKind::plain);
    executor_.tear_down();
    probe.pace.run_seconds = run.seconds;
    probe.compute_seconds = run.times.at("compute").ms() / 1000;
    probe.pace.needs_run_in_parts = run.parts_cost_time();
  });
  return fault ? std::nullopt : std::optional(probe);
}

}  // namespace triptych
