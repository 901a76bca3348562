#include "harness/measure/sampling/sampler.hpp"

#include "backends/error.hpp"
#include "backends/support/text.hpp"
#include "harness/measure/sampling/fitting.hpp"
#include "harness/measure/sampling/ladder.hpp"

namespace triptych {
namespace {

// The median of three warm runs, or the first run's time if that is far above `max_ms`.
double typical_total_ms(Executor& executor, const Case& subject, double max_ms) {
  constexpr double kLongMs = 500;
  const auto total_ms = [&] { return executor.run(RunKind::plain).times.at("total").ms(); };
  executor.load(subject);
  executor.set_up(StandIn::check);
  double ms = total_ms();
  if (ms <= std::max(4 * max_ms, kLongMs)) ms = median_of({total_ms(), total_ms(), total_ms()});
  executor.tear_down();
  return ms;
}

Run run_once(Executor& executor, const Case& subject) {
  executor.load(subject);
  executor.set_up(StandIn::check);
  Run run = executor.run(RunKind::plain);
  executor.tear_down();
  return run;
}

}  // namespace

Sampler::Sampler(Executor& executor, Case subject, Effort effort, const Pace& expected)
    : executor_(executor),
      subject_(std::move(subject)),
      effort_(std::move(effort)),
      pace_(expected) {}

void Sampler::take_turn() {
  const bool settled = std::exchange(length_is_settled_, true);
  fault_ = catch_fault([&] { settled ? take_round() : settle_length(); });
}

bool Sampler::has_enough() const {
  return fault_ || !log_.is_right() || round_count() >= effort_.min_rounds(first_run_seconds_);
}

bool Sampler::is_done() const {
  if (!has_enough()) return false;
  const int rounds = round_count();
  if (fault_ || !log_.is_right() || rounds >= effort_.max_rounds(first_run_seconds_)) return true;
  const double next_seconds = seconds_for_rounds(effort_, pace_, rounds, rounds + 1);
  return seconds_spent_ + next_seconds > effort_.budget_seconds ||
         is_steady(log_.timing("compute"));
}

double Sampler::seconds_to_reserve() const {
  const int rounds = effort_.min_rounds(pace_.run_seconds);
  const double sampling = seconds_for_rounds(effort_, pace_, round_count(), rounds);
  const bool has_run_at_its_length = round_count() > 0 || !scaled_from_.empty();
  if (has_run_at_its_length) return sampling;
  const double trials = length_is_settled_ ? 0 : pace_.trial_seconds;
  return Pace::kMargin * (pace_.loading_seconds + trials + sampling);
}

Measurement Sampler::conclude() const {
  if (fault_) return *fault_;
  Measurement measurement = log_.conclude();
  if (measurement.status != Status::ok) return measurement;
  measurement.work = work_ * log_.last().assessment.share_of_work;
  measurement.fitted = fitted_;
  if (!scaled_from_.empty()) {
    measurement.extrapolated = true;
    measurement.quality.clear();
    measurement.note = join({measurement.note, std::string(kScaledFrom) + scaled_from_}, "; ");
  }
  return measurement;
}

void Sampler::settle_length() {
  executor_.warm_up(subject_);
  const bool has_rate = subject_.conditions.has("rate");
  if (has_rate) fit_to_rate();
  work_ = executor_.pose(subject_).work;
  if (!has_rate && !pace_.is_surely_whole && effort_.may_scale(subject_)) shorten_if_long();
}

void Sampler::fit_to_rate() {
  const Algorithm& algorithm = *subject_.algorithm;
  const Settings settings = executor_.pose(subject_).settings;
  const std::string axis = linear_axis_of(algorithm, settings);
  if (axis.empty()) {
    throw bad_input("`rate` needs a problem with iterations or projections to cut");
  }
  const double max_ms = 1000 / subject_.conditions.number("rate");
  fitted_ = fit_length(settings.integer(axis), max_ms, [&](std::int64_t length) {
    return typical_total_ms(executor_, with_length(subject_, axis, length), max_ms);
  });
  if (fitted_ == 0) throw unsupported("even the shortest run is too slow for this `rate`");
  subject_ = with_length(subject_, axis, fitted_);
}

// Runs increasingly long versions of the case, until the full case is known to be short enough or a
// version is long enough to scale from.
void Sampler::shorten_if_long() {
  const double wanted_ms = 1000 * effort_.shortened_seconds();
  for (Ladder ladder(subject_, effort_.linear_axes); !ladder.is_at_top();) {
    const Run run = run_once(executor_, ladder.rung());
    if (!run.fault.empty()) {
      log_.add_warm_up(run);
      return;
    }
    const StageTime total = run.times.at("total");
    pace_.run_seconds = total.ms(ladder.stretch()) / 1000;
    if (pace_.run_seconds <= effort_.scaled_from_seconds()) return;
    if (total.linear_ms >= wanted_ms / 2) {
      subject_ = ladder.rung();
      scaled_from_ = ladder.describe();
      log_ = RunLog(ladder.stretch());
      pace_.run_seconds = run.seconds;
      return;
    }
    ladder.climb(wanted_ms / total.linear_ms);
  }
}

void Sampler::take_round() {
  const int round = round_count();
  executor_.warm_up(subject_);  // The worker may have been restarted since the last turn.
  executor_.load(subject_);
  const Stopwatch stopwatch;
  const double earlier_run_seconds = log_.seconds();
  executor_.set_up(round == 0 ? StandIn::check : StandIn::skip);
  log_.start_round();
  const int samples_taken = open_round(round);
  take_samples(effort_.samples_in_round(round, log_.last().seconds) - samples_taken);
  log_.add_setup(executor_.tear_down());

  pace_.run_seconds = log_.last().seconds;
  pace_.setup_seconds = stopwatch.seconds() - (log_.seconds() - earlier_run_seconds);
  seconds_spent_ += stopwatch.seconds();
}

// Warms up, and returns the number of samples that this has given. Only the first run's time tells
// whether it is a warm-up or a sample.
int Sampler::open_round(int round) {
  if (subject_.variant->file != nullptr) {
    log_.add_warm_up(executor_.run(RunKind::plain));  // on the twin's inputs
    if (round > 0 || !log_.is_right()) return 0;
  }
  if (round > 0) {
    if (effort_.warms_up_in_round(round, pace_.run_seconds) || is_slowed_by_driver(log_.last())) {
      log_.add_warm_up(executor_.run(RunKind::plain));
    }
    return 0;
  }
  Run first = executor_.run(RunKind::saving);
  first_run_seconds_ = first.seconds;
  if (effort_.warms_up_in_round(round, first.seconds) || is_slowed_by_driver(first)) {
    log_.add_warm_up(std::move(first));
    if (effort_.is_single_run()) wait_out_driver();
    return 0;
  }
  log_.add_sample(std::move(first));
  return 1;
}

// A GPU's OpenGL driver may compile a shader again once it has seen it run a few times, as NVIDIA's
// does. This adds some milliseconds after each set-up, and warming up on a small problem does not
// prevent it.
bool Sampler::is_slowed_by_driver(const Run& run) const {
  constexpr double kBriefMs = 100;
  constexpr double kMaxRunSeconds = 0.5;
  const DeviceInfo device = executor_.info(subject_.variant->backend);
  if (device.backend != Backend::gl || device.software || !run.fault.empty()) return false;
  return run.times.at("compute").ms() < kBriefMs && run.seconds < kMaxRunSeconds;
}

// With a single sample, no median can hide a run that the driver has slowed.
void Sampler::wait_out_driver() {
  constexpr int kMaxRuns = 8;
  constexpr double kMaxSeconds = 0.5;
  for (int run = 1; run < kMaxRuns && log_.seconds() < kMaxSeconds && log_.is_right(); ++run) {
    log_.add_warm_up(executor_.run(RunKind::plain));
  }
}

// On a GPU, timing the algorithm's own stages takes an extra run, unless their time stamps cost
// next to nothing.
void Sampler::take_samples(int count) {
  const bool wants_parts = log_.last().gpu_parts > 0 && !effort_.is_single_run();
  const bool parts_are_free = wants_parts && count > 0 && !log_.last().parts_cost_time();
  for (int sample = 0; sample < count && log_.is_right(); ++sample) {
    log_.add_sample(executor_.run(parts_are_free ? RunKind::with_parts : RunKind::plain));
  }
  pace_.needs_run_in_parts = wants_parts && !parts_are_free;
  if (pace_.needs_run_in_parts && log_.is_right()) {
    log_.add_sample_of_parts(executor_.run(RunKind::with_parts));
  }
}

}  // namespace triptych
