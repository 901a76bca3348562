// One stage's time, read back from a case's rows.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "harness/measure/statistics.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {

// No time is trusted more closely than this share, however narrow its interval.
inline constexpr double kMinUncertainty = 0.02;

// What a reader must know of a time, wherever it is shown.
struct Caveats {
  bool extrapolated = false;
  bool throttled = false;

  friend Caveats operator|(Caveats a, Caveats b) {
    return {a.extrapolated || b.extrapolated, a.throttled || b.throttled};
  }
};

// The true value may be less by a factor of 1 + `below`, or more by one of 1 + `above`.
struct Uncertainty {
  double below = 0;
  double above = 0;

  [[nodiscard]] double larger() const { return std::max(below, above); }
  [[nodiscard]] Uncertainty at_least(double share) const {
    return {std::max(below, share), std::max(above, share)};
  }
};

// Of one independent value over another.
Uncertainty uncertainty_of_ratio(const Uncertainty& top, const Uncertainty& bottom);

// A single sample tells nothing of its noise, but a long one has averaged much of it out.
Uncertainty uncertainty_of_one_sample(double ms);

struct Reading {
  std::string status;  // empty where nothing was measured
  double ms = 0;
  double spread_ms = 0;
  double samples = 0;
  std::optional<Interval> interval;
  double fastest_ms = 0;  // of its samples; 0 if that is not known
  double throughput = 0;
  bool extrapolated = false;
  double length_run = 0;  // of an extrapolated case, where its note tells
  std::string throttle;   // what held the GPU's clock down, if anything did
  double core_mhz = 0;    // that clock

  [[nodiscard]] bool ok() const { return status == "ok"; }
  [[nodiscard]] Caveats caveats() const { return {extrapolated, !throttle.empty()}; }
  // From its samples alone, at kConfidence.
  [[nodiscard]] Uncertainty sampling_uncertainty() const;
  // From any scaling alone, as a share.
  [[nodiscard]] double scaling_uncertainty() const;
  // From both, and never under kMinUncertainty.
  [[nodiscard]] Uncertainty uncertainty() const;
  // How many times as long its throttling can have made it, on a GPU that reaches `full_mhz`.
  [[nodiscard]] double throttle_factor(double full_mhz) const;
  // "throttled by power, to 705 MHz"
  [[nodiscard]] std::string describe_throttle() const;
};

Reading read_stage(const std::vector<Row>& rows, const std::string& stage);

}  // namespace triptych
