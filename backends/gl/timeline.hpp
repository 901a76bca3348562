// OpenGL's time stamps.
#pragma once

#include <cstdint>
#include <memory>

#include "backends/device.hpp"

namespace triptych::gl {

// Turns the readings of a counter of nanoseconds that wraps into times since its first reading.
class Unwrapper {
 public:
  explicit Unwrapper(int counter_bits);

  // Takes the readings in order. `requested_ms` is when the host asked for this one, on any clock.
  // A reading cannot be earlier than that, which tells how often the counter has gone round.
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
