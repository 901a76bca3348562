// OpenGL's time stamps.
#pragma once

#include <cstdint>
#include <memory>

#include "backends/device.hpp"

namespace triptych::gl {

// Converts readings of a wrapping nanosecond counter into time since the first reading.
class CounterUnwrapper {
 public:
  explicit CounterUnwrapper(int counter_bits);

  // Takes the readings in order. `requested_ms` is when the host asked for this one, on any clock.
  // A reading cannot precede its request, which shows how often the counter has wrapped.
  double elapsed_ms(std::uint64_t reading, double requested_ms);

 private:
  std::uint64_t mask_;
  bool started_ = false;
  double first_request_ms_ = 0;
  std::uint64_t last_reading_ = 0;
  double elapsed_ms_ = 0;
};

// Null if the current context has no time stamps.
std::unique_ptr<Timeline> make_query_timeline();

}  // namespace triptych::gl
