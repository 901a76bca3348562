#include "harness/measure/sampler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/text.hpp"

namespace triptych {
namespace {

// Time stamps cost time, so a run in parts tells nothing about the common stages.
std::vector<double> times_ms(const std::vector<Run>& runs, const std::string& stage,
                             double stretch) {
  const bool common = contains(common_stages(), stage);
  std::vector<double> times;
  for (const Run& run : runs) {
    if ((common && run.in_parts) || !run.times.contains(stage)) continue;
    times.push_back(run.times.at(stage).ms(stretch));
  }
  return times;
}

// Of the problem as it ran, and so never extrapolated.
std::map<std::string, Amounts> rates_of(const std::vector<Run>& runs, const Demands& demands) {
  std::map<std::string, Amounts> rates;
  for (const auto& [stage, amounts] : demands) {
    const std::vector<double> times = times_ms(runs, stage, 1);
    const double ms = times.empty() ? 0 : summarize(times).median_ms;
    for (const auto& [resource, amount] : amounts) {
      if (ms > 0 && amount > 0) rates[stage][resource] = amount / ms / 1e6;
    }
  }
  return rates;
}

// The device's clock and the wall clock cover the same work, and should nearly agree. Uploads that
// overlap with the computing take from none of their time to all of it.
std::string clock_disagreement(const std::map<std::string, Timing>& stages, bool overlapped) {
  const double wall_ms = stages.at("total").median_ms;
  const double upload_ms = stages.at("upload").median_ms;
  const double rest_ms = stages.at("compute").median_ms + stages.at("download").median_ms;
  const double device_ms =
      std::clamp(wall_ms, overlapped ? rest_ms : rest_ms + upload_ms, rest_ms + upload_ms);
  if (std::abs(wall_ms - device_ms) <= 0.2 * wall_ms + 2) return "";
  return fmt::format("the device's clock shows {:.0f} % of the wall time",
                     100 * device_ms / wall_ms);
}

}  // namespace

Sampler::Sampler(Trial& trial, Run first, double stretch)
    : trial_(trial), first_(std::move(first)), stretch_(stretch), seconds_(first_.seconds) {}

void Sampler::add(Run run) {
  seconds_ += run.seconds;
  runs_.push_back(std::move(run));
}

std::vector<double> Sampler::samples_ms(const std::string& stage) const {
  return times_ms(runs_, stage, stretch_);
}

Measurement Sampler::conclude() const {
  if (!is_right()) {
    return {.status = Status::wrong, .error = last().assessment.error, .note = last().fault};
  }
  const std::vector<Run> runs = counted_runs();
  Measurement measurement{.stages = {{"setup", summarize({trial_.setup_ms()})}},
                          .error = first_.assessment.error,
                          .quality = first_.assessment.quality,
                          .warnings = first_.assessment.warnings,
                          .rates = rates_of(runs, trial_.demands()),
                          .footprints = trial_.footprints(),
                          .clocks = last().clocks};
  for (const Run& run : runs) {
    measurement.error = std::max(measurement.error.value_or(0), run.assessment.error);
    if (measurement.clocks && run.clocks) measurement.clocks->keep_worst(*run.clocks);
    for (const auto& [stage, time] : run.times) {
      if (measurement.stages.contains(stage)) continue;
      measurement.stages[stage] = summarize(times_ms(runs, stage, stretch_));
    }
  }
  measurement.note =
      join({trial_.note(), clock_disagreement(measurement.stages, first_.overlapped)}, "; ");
  return measurement;
}

std::vector<Run> Sampler::counted_runs() const {
  std::vector<Run> runs = runs_;
  if (std::ranges::all_of(runs, &Run::in_parts)) runs.push_back(first_);
  return runs;
}

}  // namespace triptych
