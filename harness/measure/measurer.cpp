#include "harness/measure/measurer.hpp"

#include "algorithms/text.hpp"
#include "backends/error.hpp"
#include "backends/host_memory.hpp"
#include "harness/measure/fitting.hpp"
#include "harness/measure/ladder.hpp"
#include "harness/measure/sampler.hpp"

namespace triptych {
namespace {

constexpr std::size_t kMostSamples = 200;
constexpr int kRunsInParts = 3;

Measurement sample_until_steady(Sampler sampler, double budget_seconds) {
  const auto can_run_again = [&] {
    return sampler.is_right() && sampler.seconds() + sampler.last().seconds <= budget_seconds;
  };
  for (std::size_t i = 0; i < kMostSamples && can_run_again(); ++i) {
    sampler.sample();
    if (is_steady(sampler.samples_ms("compute"))) break;
  }
  // A study may be about one part, so that gets a run even if the budget is spent.
  const bool parts_wanted = sampler.first().lacks_parts && budget_seconds > 0;
  for (int i = 0; i < kRunsInParts && parts_wanted && sampler.is_right(); ++i) {
    if (i > 0 && !can_run_again()) break;
    sampler.sample_parts();
  }
  return sampler.conclude();
}

// A driver may finish compiling in the first run, and that must not be scaled up.
Run run_warm(Trial& trial) {
  constexpr double kLongSeconds = 1;
  Run first = trial.run();
  if (first.fault.empty() && first.seconds < kLongSeconds) return trial.run();
  return first;
}

// Of warm runs, unless the first is far over the time in question.
double typical_total_ms(Trial& trial, double most_ms) {
  constexpr double kLongMs = 500;
  const auto total_ms = [&] { return trial.run().times.at("total").ms(); };
  if (const double first = total_ms(); first > std::max(4 * most_ms, kLongMs)) return first;
  return summarize({total_ms(), total_ms(), total_ms()}).median_ms;
}

}  // namespace

Measurement Measurer::measure(const Case& subject, const Effort& effort, const Observer& observer) {
  return attempt(subject, [&] {
    if (subject.conditions.has("rate")) return at_rate(subject, effort);
    if (effort.may_scale(subject)) {
      if (std::optional<Measurement> scaled = extrapolate(subject, effort)) return *scaled;
    }
    Trial trial = set_up(subject);
    return sample_until_steady({trial, trial.run(observer)}, effort.budget_seconds);
  });
}

Measurement Measurer::measure_by(const Case& subject, const Method& method) {
  return attempt(subject, [&] {
    Trial trial = set_up(subject);
    Sampler sampler(trial, trial.run());
    method(sampler);
    return sampler.conclude();
  });
}

Measurement Measurer::attempt(const Case& subject, const std::function<Measurement()>& work) {
  try {
    Measurement measurement = work();
    if (measurement.fitted == 0) measurement.work = work_of(subject);
    measurement.peak_bytes = devices_.get(subject.variant->backend).peak_memory();
    return measurement;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::bad_input) throw;
    const bool beyond = error.kind() == Error::Kind::unsupported;
    return {.status = beyond ? Status::unsupported : Status::failed,
            .note = error.what(),
            .device_lost = error.kind() == Error::Kind::device_lost};
  } catch (const std::bad_alloc&) {
    return {.status = Status::unsupported, .note = host_memory_refused().what()};
  } catch (const std::exception& error) {
    return {.status = Status::failed, .note = error.what()};
  }
}

double Measurer::work_of(const Case& subject) {
  return workloads_.pose(*subject.algorithm, subject.problem)->work();
}

Measurement Measurer::at_rate(Case subject, const Effort& effort) {
  const Settings settings = workloads_.pose(*subject.algorithm, subject.problem)->settings();
  const std::string axis = linear_axis_of(*subject.algorithm, settings);
  if (axis.empty()) {
    throw bad_input("--rate needs a problem with iterations or projections to cut");
  }
  const double most_ms = 1000 / subject.conditions.number("rate");
  const std::int64_t length = fit_length(settings.integer(axis), most_ms, [&](std::int64_t tried) {
    Trial trial = set_up(with_length(subject, axis, tried));
    return typical_total_ms(trial, most_ms);
  });
  if (length == 0) throw unsupported("even the shortest run is too slow for this --rate");

  subject = with_length(subject, axis, length);
  Trial trial = set_up(subject);
  Measurement measurement = sample_until_steady({trial, trial.run()}, effort.budget_seconds);
  measurement.fitted = length;
  measurement.work = work_of(subject);
  return measurement;
}

Trial Measurer::set_up(const Case& subject) {
  Device& device = devices_.get(subject.variant->backend);
  return {subject, workloads_.load(*subject.algorithm, subject.problem), device, windows_};
}

// Runs ever longer versions of the case, until it is plain that the whole fits its budget, or until
// one is long enough to scale from.
std::optional<Measurement> Measurer::extrapolate(const Case& subject, const Effort& effort) {
  const double budget_ms = 1000 * effort.budget_seconds;
  const double wanted_ms = budget_ms / 8;
  for (Ladder ladder(subject, effort.linear_axes); !ladder.is_at_top();) {
    Trial trial = set_up(ladder.rung());
    const Run run = run_warm(trial);
    if (!run.fault.empty()) return Sampler(trial, run).conclude();

    const double stretch = ladder.stretch();
    const StageTime total = run.times.at("total");
    if (total.ms(stretch) <= budget_ms) break;
    if (total.linear_ms >= wanted_ms / 2) {
      Measurement scaled = sample_until_steady({trial, run, stretch}, effort.budget_seconds);
      scaled.extrapolated = scaled.status == Status::ok;
      scaled.quality.clear();
      scaled.note = join({scaled.note, std::string(kScaledFrom) + ladder.describe()}, "; ");
      return scaled;
    }
    ladder.climb(wanted_ms / total.linear_ms);
  }
  return std::nullopt;
}

}  // namespace triptych
