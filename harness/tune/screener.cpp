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
constexpr double kMaxSeconds = 0.4;

bool first_run_suffices(const Run& first, double cutoff_ms) {
  return first.seconds >= kLongRunSeconds ||
         first.times.at("compute").ms() > 2 * cutoff_ms + kWarmUpMs;
}

bool has_enough(const std::vector<double>& samples_ms, double seconds, double cutoff_ms) {
  if (samples_ms.empty() || samples_ms.size() >= kMaxSamples || seconds >= kMaxSeconds) return true;
  if (seconds < kMinSeconds) return false;
  return samples_ms.size() >= kEnoughSamples || std::ranges::min(samples_ms) > cutoff_ms;
}

// Screening one of the algorithm's own stages also takes one sample of the whole run.
void sample_briefly(Executor& executor, RunLog& log, const std::string& stage, double cutoff_ms) {
  const bool whole = stage == "compute";
  const Run first = executor.run(RunKind::plain);
  const bool suffices = whole && first_run_suffices(first, cutoff_ms);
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

}  // namespace

Attempt Screener::screen(const Settings& knobs, const std::string& stage, double cutoff_ms) {
  const Stopwatch stopwatch;
  Case subject = usual_;
  subject.knobs = knobs;
  double run_seconds = 0;
  const Measurement measurement = measure_by(executor_, subject, [&](RunLog& log) {
    sample_briefly(executor_, log, stage, cutoff_ms);
    run_seconds = log.last().seconds;
  });

  Screenings& screenings = screenings_of(subject);
  if (measurement.status != Status::ok) screenings.fault = measurement;
  if (screenings.fault) return {knobs, kNever, stopwatch.seconds()};
  (stage == "compute" ? screenings.whole : screenings.in_parts).push_back(measurement);
  const double sampling = run_seconds >= kLongRunSeconds ? 0 : std::max(run_seconds, kMinSeconds);
  min_seconds_ = measurement.stages.at("setup").median_ms / 1000 + run_seconds + sampling;
  const auto timing = measurement.stages.find(stage);
  return {knobs, timing == measurement.stages.end() ? kNever : timing->second.median_ms,
          stopwatch.seconds()};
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
  return median;
}

Screener::Screenings& Screener::screenings_of(const Case& subject) {
  const auto known = std::ranges::find(screenings_, subject, &Screenings::subject);
  return known != screenings_.end() ? *known : screenings_.emplace_back(Screenings{subject});
}

}  // namespace triptych
