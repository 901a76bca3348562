#include "harness/measure/run_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

// The device's clock and the wall clock cover the same work, and should nearly agree. Overlapped
// uploads may add anything from none to all of their time.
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

std::vector<double> flattened(const Rounds& rounds) {
  std::vector<double> all;
  for (const std::vector<double>& round : rounds) all.insert(all.end(), round.begin(), round.end());
  return all;
}

}  // namespace

void RunLog::add_warm_up(Run run) {
  note_run(std::move(run));
}

void RunLog::add_sample(Run run) {
  if (run.clocks) {
    if (!findings_.clocks) findings_.clocks = run.clocks;
    findings_.clocks->keep_worst(*run.clocks);
  }
  rounds_.back().push_back(run);
  note_run(std::move(run));
}

void RunLog::note_run(Run run) {
  if (findings_.quality.empty()) findings_.quality = run.assessment.quality;
  if (!findings_.error) findings_.warnings = run.assessment.warnings;
  if (run.energy_mj) findings_.energy_mj = run.energy_mj;
  findings_.error = std::max(findings_.error.value_or(0), run.assessment.error);
  seconds_ += run.seconds;
  last_ = std::move(run);
}

void RunLog::add_sample_of_parts(Run run) {
  run.in_parts = true;
  add_sample(std::move(run));
}

void RunLog::add_setup(const SetupRecord& setup) {
  if (setups_ms_.empty()) {
    findings_.note = setup.note;
    findings_.footprints = setup.footprints;
    findings_.peak_bytes = setup.peak_bytes;
    demands_ = setup.demands;
  }
  setups_ms_.push_back(setup.ms);
}

std::vector<double> RunLog::samples_ms(const std::string& stage) const {
  return flattened(rounds_ms(stage, stretch_));
}

Timing RunLog::timing(const std::string& stage) const {
  return summarize_rounds(rounds_ms(stage, stretch_));
}

Measurement RunLog::conclude() const {
  if (!is_right()) {
    return {.status = Status::wrong, .error = last_.assessment.error, .note = last_.fault};
  }
  Measurement measurement = findings_;
  measurement.stages["setup"] = summarize(setups_ms_);
  for (const std::vector<Run>& round : rounds_) {
    for (const Run& run : round) {
      for (const auto& [stage, time] : run.times) {
        if (!measurement.stages.contains(stage)) measurement.stages[stage] = timing(stage);
      }
    }
  }
  measurement.rates = rates();
  measurement.note =
      join({findings_.note, clock_disagreement(measurement.stages, last_.overlapped)}, "; ");
  return measurement;
}

// Time stamps cost time, so a run in parts tells nothing about the common stages.
Rounds RunLog::rounds_ms(const std::string& stage, double stretch) const {
  const bool common = contains(common_stages(), stage);
  Rounds times;
  for (const std::vector<Run>& round : rounds_) {
    std::vector<double>& samples = times.emplace_back();
    for (const Run& run : round) {
      if ((common && run.in_parts) || !run.times.contains(stage)) continue;
      samples.push_back(run.times.at(stage).ms(stretch));
    }
  }
  return times;
}

// Rates refer to the problem as it ran, and so are never extrapolated.
std::map<std::string, Amounts> RunLog::rates() const {
  const double share = last_.assessment.share_of_work;
  std::map<std::string, Amounts> by_stage;
  for (const auto& [stage, amounts] : demands_) {
    const std::vector<double> times = flattened(rounds_ms(stage, 1));
    const double ms = times.empty() ? 0 : median_of(times);
    for (const auto& [resource, amount] : amounts) {
      if (ms > 0 && amount > 0) by_stage[stage][resource] = share * amount / ms / 1e6;
    }
  }
  return by_stage;
}

}  // namespace triptych
