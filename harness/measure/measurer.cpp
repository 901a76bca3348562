#include "harness/measure/measurer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/text.hpp"
#include "backends/error.hpp"

namespace triptych {
namespace {

constexpr std::size_t kMostSamples = 200;
constexpr int kRunsInParts = 3;

// The runs of one trial, and their times stretched to the case's full length.
class Sampler {
 public:
  Sampler(Trial& trial, double budget_seconds, double stretch = 1)
      : trial_(trial), seconds_left_(budget_seconds), stretch_(stretch) {}

  // `first` has run already. It counts as the warm-up unless there is no time for another.
  Measurement sample(const Run& first) {
    account_for(first);
    while (can_run_again() && samples_["compute"].size() < kMostSamples &&
           !is_steady(samples_["compute"])) {
      record(account_for(trial_.run()), common_stages());
    }
    if (samples_["compute"].empty()) record(first, common_stages());
    for (int i = 0; i < kRunsInParts && first.has_parts && can_run_again(); ++i) {
      const Run run = account_for(trial_.run_in_parts());
      record(run, own_stages(run));
    }
    return conclude(first);
  }

 private:
  static std::vector<std::string> own_stages(const Run& run) {
    std::vector<std::string> stages;
    for (const auto& [stage, time] : run.times) {
      if (!contains(common_stages(), stage)) stages.push_back(stage);
    }
    return stages;
  }

  [[nodiscard]] bool can_run_again() const {
    return fault_.empty() && seconds_left_ >= last_run_seconds_;
  }

  Run account_for(const Run& run) {
    seconds_left_ -= run.seconds;
    last_run_seconds_ = run.seconds;
    fault_ = run.fault;
    if (!(run.assessment.error <= error_)) error_ = run.assessment.error;
    return run;
  }

  void record(const Run& run, const std::vector<std::string>& stages) {
    for (const auto& [stage, time] : run.times) {
      if (contains(stages, stage)) samples_[stage].push_back(time.ms(stretch_));
    }
  }

  [[nodiscard]] Measurement conclude(const Run& first) const {
    if (!fault_.empty()) return {.status = Status::wrong, .error = error_, .note = fault_};
    Measurement measurement{.error = error_, .quality = first.assessment.quality};
    measurement.stages["setup"] = summarize({trial_.setup_ms()});
    for (const auto& [stage, samples] : samples_) measurement.stages[stage] = summarize(samples);
    measurement.note = join({trial_.note(), clock_disagreement(measurement.stages)}, "; ");
    return measurement;
  }

  // The device's clock and the wall clock cover the same work, and should nearly agree.
  static std::string clock_disagreement(const std::map<std::string, Timing>& stages) {
    const double wall_ms = stages.at("total").median_ms;
    const double device_ms = stages.at("upload").median_ms + stages.at("compute").median_ms +
                             stages.at("download").median_ms;
    if (std::abs(wall_ms - device_ms) <= 0.2 * wall_ms + 2) return "";
    return fmt::format("the device's clock shows {:.0f} % of the wall time",
                       100 * device_ms / wall_ms);
  }

  Trial& trial_;
  double seconds_left_;
  double stretch_;
  double last_run_seconds_ = 0;
  double error_ = 0;
  std::string fault_;
  std::map<std::string, std::vector<double>> samples_;
};

// Odd lengths keep evenly spread views from all falling on the volume's axes.
std::int64_t next_length(std::int64_t length, double growth) {
  return std::llround(static_cast<double>(length) * std::clamp(growth, 2.0, 16.0)) | 1;
}

}  // namespace

Measurement Measurer::measure(const Case& subject, const Effort& effort, const Observer& observer) {
  try {
    Measurement measurement = measure_or_throw(subject, effort, observer);
    measurement.work = workloads_.pose(*subject.algorithm, subject.problem)->work();
    measurement.peak_bytes = devices_.get(subject.variant->backend).peak_memory();
    return measurement;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::bad_input) throw;
    const bool beyond = error.kind() == Error::Kind::unsupported;
    return {.status = beyond ? Status::unsupported : Status::failed,
            .note = error.what(),
            .device_lost = error.kind() == Error::Kind::device_lost};
  } catch (const std::exception& error) {
    return {.status = Status::failed, .note = error.what()};
  }
}

Trial Measurer::set_up(const Case& subject) {
  Device& device = devices_.get(subject.variant->backend);
  return {subject, workloads_.load(*subject.algorithm, subject.problem), device, windows_};
}

Measurement Measurer::measure_or_throw(const Case& subject, const Effort& effort,
                                       const Observer& observer) {
  if (subject.problem.has(effort.linear_axis)) {
    if (std::optional<Measurement> scaled = extrapolate(subject, effort)) return *scaled;
  }
  Trial trial = set_up(subject);
  return Sampler(trial, effort.budget_seconds).sample(trial.run(observer));
}

// Runs ever longer versions of the case, until it is plain that the whole fits its budget, or until
// one is long enough to scale from.
std::optional<Measurement> Measurer::extrapolate(const Case& subject, const Effort& effort) {
  const std::int64_t full_length = subject.problem.integer(effort.linear_axis);
  const double budget_ms = 1000 * effort.budget_seconds;
  const double wanted_ms = budget_ms / 8;
  for (std::int64_t length = 3; 2 * length <= full_length;) {
    Case shorter = subject;
    shorter.problem.set(effort.linear_axis, std::to_string(length));
    Trial trial = set_up(shorter);
    const Run run = trial.run();
    if (!run.fault.empty()) return Sampler(trial, 0).sample(run);

    const double stretch = static_cast<double>(full_length) / static_cast<double>(length);
    const StageTime total = run.times.at("total");
    if (total.ms(stretch) <= budget_ms) break;
    if (total.linear_ms >= wanted_ms / 2) {
      Measurement scaled = Sampler(trial, effort.budget_seconds, stretch).sample(run);
      scaled.extrapolated = scaled.status == Status::ok;
      scaled.quality.clear();
      const std::string origin = fmt::format("{}{} {}", kScaledFrom, length, effort.linear_axis);
      scaled.note = join({scaled.note, origin}, "; ");
      return scaled;
    }
    length = next_length(length, wanted_ms / total.linear_ms);
  }
  return std::nullopt;
}

}  // namespace triptych
