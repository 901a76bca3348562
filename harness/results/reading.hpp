// One stage's time, read back from a case's rows.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "harness/measure/statistics.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {

// The minimum relative uncertainty of a time, however narrow its interval.
inline constexpr double kMinUncertainty = 0.02;

// Flags that must be shown wherever a time is.
struct Caveats {
  bool extrapolated = false;
  bool throttled = false;

  friend Caveats operator|(Caveats a, Caveats b) {
    return {a.extrapolated || b.extrapolated, a.throttled || b.throttled};
  }
};

// The true value lies between value / (1 + below) and value * (1 + above).
struct Uncertainty {
  double below = 0;
  double above = 0;

  [[nodiscard]] double larger() const { return std::max(below, above); }
  [[nodiscard]] Uncertainty at_least(double share) const {
    return {std::max(below, share), std::max(above, share)};
  }
};

// The uncertainty of the ratio of two independent values.
Uncertainty uncertainty_of_ratio(const Uncertainty& top, const Uncertainty& bottom);

// A single sample tells nothing of its noise, but a long one has averaged much of it out.
Uncertainty uncertainty_of_one_sample(double ms);

struct Reading {
  std::string status;  // empty where nothing was measured
  double ms = 0;
  double spread_ms = 0;
  double samples = 0;
  std::optional<Interval> interval;
  double fastest_ms = 0;  // the fastest sample; 0 if unknown
  double throughput = 0;
  bool extrapolated = false;
  double length_run = 0;  // the length that an extrapolated case ran at, from its note
  std::string throttle;   // what held the GPU's clock down, if anything did
  double core_mhz = 0;    // the GPU's core clock

  [[nodiscard]] bool ok() const { return status == "ok"; }
  [[nodiscard]] Caveats caveats() const { return {extrapolated, !throttle.empty()}; }
  // The uncertainty from sampling alone, at kConfidence.
  [[nodiscard]] Uncertainty sampling_uncertainty() const;
  // The same as an interval. Nothing where there are too few samples to tell.
  [[nodiscard]] std::optional<Interval> confidence_interval() const;
  // The relative uncertainty from extrapolation alone.
  [[nodiscard]] double scaling_uncertainty() const;
  // The larger of the two, and at least kMinUncertainty.
  [[nodiscard]] Uncertainty uncertainty() const;
  // The largest slowdown that throttling can explain, on a GPU that reaches `full_mhz`.
  [[nodiscard]] double throttle_factor(double full_mhz) const;
  // "throttled by power, to 705 MHz"
  [[nodiscard]] std::string describe_throttle() const;
};

Reading read_stage(const std::vector<Row>& rows, const std::string& stage);

}  // namespace triptych
