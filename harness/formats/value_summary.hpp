// The range, mean and deviation of values that come in batches.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>

namespace triptych {

// Values that are not finite are only counted.
class ValueSummary {
 public:
  void add(std::span<const float> values) {
    for (const double value : values) {
      if (!std::isfinite(value)) {
        ++not_finite_;
        continue;
      }
      if (finite_++ == 0) first_ = min_ = max_ = value;
      min_ = value < min_ ? value : min_;
      max_ = value > max_ ? value : max_;
      sum_ += value - first_;
      squares_ += (value - first_) * (value - first_);
    }
  }

  [[nodiscard]] double min() const { return min_; }
  [[nodiscard]] double max() const { return max_; }
  [[nodiscard]] double mean() const { return first_ + average(sum_); }
  [[nodiscard]] double deviation() const {
    return std::sqrt(std::fmax(0, average(squares_) - average(sum_) * average(sum_)));
  }
  [[nodiscard]] std::int64_t not_finite() const { return not_finite_; }

 private:
  [[nodiscard]] double average(double sum) const { return sum / static_cast<double>(finite_); }

  std::int64_t finite_ = 0;
  std::int64_t not_finite_ = 0;
  double min_ = NAN;
  double max_ = NAN;
  double first_ = NAN;  // Sums are relative to this, so a large mean loses no precision.
  double sum_ = 0;
  double squares_ = 0;
};

}  // namespace triptych
