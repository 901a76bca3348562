#include "harness/tune/brevity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace triptych {
namespace {

constexpr double kLongRunSeconds = 1;  // Warming up hardly shows in a run this long,
constexpr double kWarmUpMs = 100;      // and adds no more than this to a shorter one.
constexpr std::size_t kEnoughSamples = 3;
constexpr std::size_t kMostSamples = 30;
constexpr double kLeastSeconds = 0.02;
constexpr double kMostSeconds = 0.4;

bool first_run_tells(const Run& first, double hopeless_ms) {
  return first.seconds >= kLongRunSeconds ||
         first.times.at("compute").ms() > 2 * hopeless_ms + kWarmUpMs;
}

bool has_enough(const Sampler& sampler, const std::string& stage, double hopeless_ms) {
  const std::vector<double> samples = sampler.samples_ms(stage);
  const double seconds = sampler.seconds() - sampler.first().seconds;
  if (samples.empty() || samples.size() >= kMostSamples || seconds >= kMostSeconds) return true;
  if (seconds < kLeastSeconds) return false;
  return samples.size() >= kEnoughSamples || std::ranges::min(samples) > hopeless_ms;
}

Case with_length(Case subject, const std::string& axis, std::int64_t length) {
  subject.problem.set(axis, std::to_string(length));
  return subject;
}

// Nothing if it does not run, or if a file sets the length.
std::optional<StageTime> total_time(const Case& subject, Measurer& measurer) {
  std::optional<StageTime> total;
  try {
    measurer.measure_by(subject, [&](Sampler& run) { total = run.first().times.at("total"); });
  } catch (const Error&) {
    return std::nullopt;
  }
  return total;
}

}  // namespace

void sample_briefly(Sampler& sampler, const std::string& stage, double hopeless_ms) {
  const bool whole = stage == "compute";
  if (whole && first_run_tells(sampler.first(), hopeless_ms)) return;
  while (sampler.is_right()) {
    whole ? sampler.sample() : sampler.sample_parts();
    if (has_enough(sampler, stage, hopeless_ms)) return;
  }
}

Shortened shorten(const Case& subject, double seconds, Measurer& measurer) {
  const std::vector<Parameter>& parameters = subject.algorithm->parameters;
  const auto axis = std::ranges::find(parameters, true, &Parameter::cost_is_linear);
  const Settings resolved =
      measurer.workloads().pose(*subject.algorithm, subject.problem)->settings();
  if (axis == parameters.end() || !resolved.has(axis->name)) return {subject};
  const std::int64_t full_length = resolved.integer(axis->name);
  if (full_length == 1) return {subject};

  const std::optional<StageTime> one = total_time(with_length(subject, axis->name, 1), measurer);
  if (!one) return {subject};
  const double affordable = std::max(1000 * seconds, one->fixed_ms) / one->linear_ms;
  if (!(affordable < static_cast<double>(full_length))) return {subject};

  // Odd lengths keep evenly spread views from all falling on the volume's axes.
  const std::int64_t length =
      std::max<std::int64_t>(static_cast<std::int64_t>(affordable) - 1, 0) | 1;
  return {with_length(subject, axis->name, length),
          fmt::format("tuned on {} of {} {}", length, full_length, axis->name)};
}

}  // namespace triptych
