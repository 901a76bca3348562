#include "harness/tune/screener.hpp"

#include <algorithm>

#include "backends/support/stopwatch.hpp"

namespace triptych {
namespace {

constexpr double kLongRunSeconds = Effort::kLongRunSeconds;
constexpr double kWarmUpMs = 100;  // the most that warming up adds to a run
constexpr std::size_t kEnoughSamples = 3;
constexpr std::size_t kMaxSamples = 30;
constexpr double kMinSeconds = 0.02;
constexpr double kHopelessRatio = 1.5;
constexpr double kMaxSeconds = 0.4;

bool first_run_suffices(const Run& first, double cutoff_ms) {
  return first.seconds >= kLongRunSeconds ||
         first.times.at("compute").ms() > 2 * cutoff_ms + kWarmUpMs;
}

bool has_enough(const std::vector<double>& samples_ms, double seconds, double cutoff_ms) {
  if (samples_ms.empty() || samples_ms.size() >= kMaxSamples || seconds >= kMaxSeconds) return true;
  if (cutoff_ms > 0 && std::ranges::min(samples_ms) > kHopelessRatio * cutoff_ms) return true;
  if (seconds < kMinSeconds) return false;
  return samples_ms.size() >= kEnoughSamples || std::ranges::min(samples_ms) > cutoff_ms;
}

// Screening one of the algorithm's own stages also takes one sample of the whole run.
// A kernel file's first run is on its twin, and never a sample.
void sample_briefly(Executor& executor, RunLog& log, const Variant& variant,
                    const std::string& stage, double cutoff_ms) {
  const bool whole = stage == "compute";
  const Run first = executor.run(RunKind::plain);
  const bool suffices = whole && variant.file == nullptr && first_run_suffices(first, cutoff_ms);
  log.start_round();
  suffices ? log.add_sample(first) : log.add_warm_up(first);
  if (suffices) return;
  if (!whole && log.is_right()) log.add_sample(executor.run(RunKind::plain));

  const double earlier_seconds = log.seconds();
  while (log.is_right()) {
    log.start_round();
    if (whole) {
      log.add_sample(executor.run(RunKind::plain));
    } else {
      log.add_sample_of_parts(executor.run(RunKind::with_parts));
    }
    if (has_enough(log.samples_ms(stage), log.seconds() - earlier_seconds, cutoff_ms)) return;
  }
}

Measurement measure_with_energy(Executor& executor, const Case& subject) {
  return measure_by(executor, subject, [&](RunLog& log) {
    log.start_round();
    log.add_warm_up(executor.run(RunKind::plain));
    if (log.is_right()) log.add_sample(executor.run(RunKind::with_energy));
  });
}

}  // namespace

Journal::Entry Screener::measure(const Settings& knobs, const std::string& stage, double cutoff) {
  const Stopwatch stopwatch;
  const Case subject = case_with(knobs);
  if (objective_ == Objective::energy) {
    const Measurement measurement = measure_with_energy(executor_, subject);
    min_seconds_ = std::min(stopwatch.seconds(), 1.0);
    return {stage, knobs, measurement, stopwatch.seconds()};
  }
  double run_seconds = 0;
  const Measurement measurement = measure_by(executor_, subject, [&](RunLog& log) {
    sample_briefly(executor_, log, *subject.variant, stage, cutoff);
    run_seconds = log.last().seconds;
  });
  if (measurement.status == Status::ok) {
    const bool runs_once = run_seconds >= kLongRunSeconds && subject.variant->file == nullptr;
    const double sampling = runs_once ? 0 : std::max(run_seconds, kMinSeconds);
    min_seconds_ = measurement.stages.at("setup").median_ms / 1000 + run_seconds + sampling;
  }
  return {stage, knobs, measurement, stopwatch.seconds()};
}

Attempt Screener::record(const Journal::Entry& entry) {
  const auto& [stage, knobs, measurement, seconds] = entry;
  Screenings& screenings = screenings_of(knobs);
  if (measurement.status != Status::ok) screenings.fault = measurement;
  if (screenings.fault) return {knobs, kNever, seconds};
  (stage == "compute" ? screenings.whole : screenings.in_parts).push_back(measurement);
  if (objective_ == Objective::energy)
    return {knobs, measurement.energy_mj.value_or(kNever), seconds};
  const auto timing = measurement.stages.find(stage);
  return {knobs, timing == measurement.stages.end() ? kNever : timing->second.median_ms, seconds};
}

void Screener::add_energy(const Settings& knobs) {
  const Measurement measurement = measure_with_energy(executor_, case_with(knobs));
  if (measurement.status == Status::wrong) screenings_of(knobs).fault = measurement;
  screenings_of(knobs).energy_mj = measurement.energy_mj;
}

void Screener::announce(const std::vector<Settings>& candidates) const {
  std::vector<Case> cases;
  for (const Settings& knobs : candidates) cases.push_back(case_with(knobs));
  executor_.compile_ahead(cases);
}

std::vector<Screened> Screener::cases() const {
  std::vector<Screened> all;
  for (const Screenings& screenings : screenings_)
    all.push_back({screenings.subject, screenings.summary()});
  return all;
}

Measurement Screener::Screenings::summary() const {
  if (fault) return *fault;
  std::vector<Measurement> ranked = whole.empty() ? in_parts : whole;
  std::ranges::sort(ranked, {},
                    [](const Measurement& m) { return m.stages.at("compute").median_ms; });
  Measurement median = ranked.at(ranked.size() / 2);
  for (const Measurement& parts : in_parts) {
    median.stages.insert(parts.stages.begin(), parts.stages.end());
    median.rates.insert(parts.rates.begin(), parts.rates.end());
  }
  if (energy_mj) median.energy_mj = energy_mj;
  return median;
}

Case Screener::case_with(const Settings& knobs) const {
  Case subject = usual_;
  subject.knobs = knobs;
  return subject;
}

Screener::Screenings& Screener::screenings_of(const Settings& knobs) {
  const auto [position, is_new] = positions_.emplace(knobs.values(), screenings_.size());
  if (is_new) screenings_.push_back({case_with(knobs)});
  return screenings_[position->second];
}

}  // namespace triptych
