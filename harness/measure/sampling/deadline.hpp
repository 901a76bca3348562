// The time that a command has left.
#pragma once

#include <limits>

#include "backends/support/stopwatch.hpp"

namespace triptych {

class Deadline {
 public:
  // Expires `seconds` from now, or never by default.
  explicit Deadline(double seconds = kUnlimited) : seconds_(seconds) {}

  [[nodiscard]] bool is_set() const { return seconds_ != kUnlimited; }
  [[nodiscard]] double seconds_left() const { return seconds_ - stopwatch_.seconds(); }
  [[nodiscard]] Deadline earlier_by(double seconds) const {
    return Deadline(seconds_left() - seconds);
  }

 private:
  static constexpr double kUnlimited = std::numeric_limits<double>::infinity();

  double seconds_;
  Stopwatch stopwatch_;
};

}  // namespace triptych
