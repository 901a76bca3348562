#include "harness/kernels/problem/check.hpp"

#include <cmath>

#include "harness/kernels/run/elements.hpp"

namespace triptych {
namespace {

class FullCheck final : public Check {
 public:
  FullCheck(std::map<std::string, RightValues> right, double tolerance)
      : right_(std::move(right)), tolerance_(tolerance) {
    for (const auto& [output, own] : right_) {
      for (const double value : own.values)
        scales_[output] = std::max(scales_[output], std::abs(value));
    }
  }

  void inspect(const std::string& output, std::int64_t offset,
               std::span<const float> values) override {
    compare(output, offset, values);
  }
  void inspect_exactly(const std::string& output, std::span<const double> values) override {
    compare(output, 0, values);
  }

  Assessment conclude() override {
    concluded_ = std::exchange(found_, {});
    Assessment assessment{.error = std::exchange(error_, 0)};
    if (concluded_.count > 0 && !is_real(right_.at(concluded_.output).type))
      assessment.fault = "whole numbers must be exact";
    return assessment;
  }

  [[nodiscard]] Mismatches mismatches(double /*tolerance*/) const override { return concluded_; }
  [[nodiscard]] std::vector<double> right_values(const std::string& output) const override {
    return right_.at(output).values;
  }

 private:
  static double difference_of(double value, double right) {
    return std::isfinite(value) ? std::abs(value - right) : INFINITY;
  }

  template <class Value>
  void compare(const std::string& output, std::int64_t offset, std::span<const Value> values) {
    const RightValues& own = right_.at(output);
    const std::span<const double> right = std::span(own.values).subspan(offset, values.size());
    double largest = 0;
#pragma omp parallel for simd reduction(max : largest) if (parallel : values.size() > kMebibyte)
    for (std::size_t i = 0; i < values.size(); ++i)
      largest = std::max(largest, difference_of(values[i], right[i]));
    if (largest > 0) error_ = std::max(error_, largest / scales_.at(output));

    const double allowed = is_real(own.type) ? tolerance_ * scales_.at(output) : 0;
    if (largest <= allowed || (found_.count > 0 && found_.output != output)) return;
    found_.output = output;
    found_.checked = std::ssize(own.values);
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      const double difference = difference_of(values[i], right[i]);
      if (difference > allowed) found_.add({offset + i, values[i], right[i], difference});
    }
  }

  std::map<std::string, RightValues> right_;
  std::map<std::string, double> scales_;
  double tolerance_;
  double error_ = 0;
  Mismatches found_;  // in the first output that has any
  Mismatches concluded_;
};

}  // namespace

std::unique_ptr<Check> make_full_check(std::map<std::string, RightValues> right, double tolerance) {
  return std::make_unique<FullCheck>(std::move(right), tolerance);
}

}  // namespace triptych
