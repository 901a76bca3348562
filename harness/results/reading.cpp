#include "harness/results/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/support/text.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/results/rows.hpp"

namespace triptych {
namespace {

double length_run(const std::string& note) {
  const std::size_t words = note.rfind(kScaledFrom);
  if (words == std::string::npos) return 0;
  return to_number(split(note.substr(words + kScaledFrom.size()), ' ').front()).value_or(0);
}

// Nothing in a run of format 1, or if an edited median lies outside its interval.
std::optional<Interval> interval_in(const Row& row) {
  const Interval interval{number_in(row, "ci_low_ms"), number_in(row, "ci_high_ms")};
  const double ms = number_in(row, "median_ms");
  const bool fits = interval.low > 0 && interval.low <= ms && ms <= interval.high;
  return fits && number_in(row, "samples") > 1 ? std::optional(interval) : std::nullopt;
}

// Where the samples are not stored, or are not those of this median, the spread gives an estimate.
double fastest_in(const Row& row) {
  const double ms = number_in(row, "median_ms");
  std::vector<double> samples;
  for (const std::vector<double>& round : rounds_in(row)) {
    samples.insert(samples.end(), round.begin(), round.end());
  }
  const bool are_its_own = !samples.empty() && std::abs(median_of(samples) - ms) <= 1e-3 * ms;
  return are_its_own ? std::ranges::min(samples) : std::max(ms - number_in(row, "spread_ms"), 0.0);
}

}  // namespace

Uncertainty uncertainty_of_one_sample(double ms) {
  return Uncertainty().at_least(ms >= 1000 ? 0.05 : 0.2);
}

Uncertainty uncertainty_of_ratio(const Uncertainty& top, const Uncertainty& bottom) {
  const auto combined = [](double one, double other) {
    return std::expm1(std::hypot(std::log1p(one), std::log1p(other)));
  };
  return {combined(top.below, bottom.above), combined(top.above, bottom.below)};
}

Uncertainty Reading::sampling_uncertainty() const {
  if (interval) return {ms / interval->low - 1, interval->high / ms - 1};
  if (samples < 3) return uncertainty_of_one_sample(ms);
  constexpr double kSpreadPerDeviation = 1.349;  // for normal noise
  const double standard_error = kMedianError * spread_ms / kSpreadPerDeviation / std::sqrt(samples);
  const int degrees = static_cast<int>(std::min(samples - 1, 100.0));
  return Uncertainty().at_least(student_t(kConfidence, degrees) * standard_error / ms);
}

std::optional<Interval> Reading::confidence_interval() const {
  if (ms <= 0 || (!interval && samples < 3)) return std::nullopt;
  const Uncertainty uncertainty = sampling_uncertainty();
  return Interval{ms / (1 + uncertainty.below), ms * (1 + uncertainty.above)};
}

// Views differ in cost, so a time scaled from n of them is trusted to one part in n.
double Reading::scaling_uncertainty() const {
  return extrapolated && length_run > 0 ? 1 / length_run : 0;
}

Uncertainty Reading::uncertainty() const {
  return sampling_uncertainty().at_least(std::max(kMinUncertainty, scaling_uncertainty()));
}

double Reading::throttle_factor(double full_mhz) const {
  return throttle.empty() || core_mhz <= 0 ? 1 : std::max(1.0, full_mhz / core_mhz);
}

std::string Reading::describe_throttle() const {
  return fmt::format("throttled by {}, to {} MHz", throttle, core_mhz);
}

Reading read_stage(const std::vector<Row>& rows, const std::string& stage) {
  const std::string status = cell(rows.front(), "status");
  if (status != "ok") return {.status = status};
  const auto stage_of = [](const Row& each) { return cell(each, "stage"); };
  const auto row = std::ranges::find(rows, stage, stage_of);
  if (row == rows.end()) return {};
  Reading reading{.status = status,
                  .ms = number_in(*row, "median_ms"),
                  .spread_ms = number_in(*row, "spread_ms"),
                  .samples = number_in(*row, "samples"),
                  .interval = interval_in(*row),
                  .fastest_ms = fastest_in(*row),
                  .throughput = number_in(*row, "throughput")};
  if (is_preparation(stage)) return reading;

  reading.extrapolated = is_extrapolated(*row);
  reading.length_run = length_run(cell(*row, "note"));
  if (const auto compute = std::ranges::find(rows, "compute", stage_of); compute != rows.end()) {
    reading.throttle = cell(*compute, "throttled");
    reading.core_mhz = number_in(*compute, "core_mhz");
  }
  return reading;
}

}  // namespace triptych
