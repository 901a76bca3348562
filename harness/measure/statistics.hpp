// Summary statistics of repeated timings.
#pragma once

#include <optional>
#include <vector>

namespace triptych {

inline constexpr double kConfidence = 0.95;
// The standard error of a median over that of a mean, for normal noise: √(π/2).
inline constexpr double kMedianError = 1.2533;

struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] Interval over(double divisor) const { return {low / divisor, high / divisor}; }
};

// Samples in milliseconds, by the round that they were taken in.
using Rounds = std::vector<std::vector<double>>;

struct Timing {
  double median_ms = 0;
  double spread_ms = 0;  // the interquartile range
  int samples = 0;
  std::optional<Interval> interval;  // of the median, at kConfidence; none from a single round
  Rounds rounds;
};

// Samples of one round share the machine's state of the moment, so only their median counts
// towards the interval. There must be at least one sample.
Timing summarize_rounds(Rounds rounds);
// Each sample is a round of its own.
Timing summarize(const std::vector<double>& samples_ms);

// Whether the interval is so narrow that more rounds would tell little.
bool is_steady(const Timing& timing);

double median_of(std::vector<double> values);

// A confidence interval for the median, from at least two independent values. With enough values,
// its ends are order statistics, which holds for any distribution. Otherwise it is Student's t
// interval, and assumes log-normal values.
Interval median_interval(std::vector<double> values, double confidence = kConfidence);

// The critical values of t and z for a two-sided interval of this confidence.
double student_t(double confidence, int degrees_of_freedom);
double normal_z(double confidence);

}  // namespace triptych
