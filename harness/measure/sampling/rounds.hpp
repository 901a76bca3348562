// Samples cases in interleaved rounds, so that a machine's drift hits them alike.
#pragma once

#include <functional>
#include <vector>

#include "harness/measure/measure.hpp"
#include "harness/measure/sampling/deadline.hpp"

namespace triptych {

struct PendingCase {
  Case subject;
  Effort effort;
  Pace expected;
};

// Each is told the case's place in the list. All but the last may be empty.
struct RoundEvents {
  std::function<void(std::size_t place, int round)> on_turn;
  // When a case has the rounds that it must have, and goes on to more.
  std::function<void(std::size_t place, const Measurement&)> on_interim;
  std::function<void(std::size_t place, const Measurement&)> on_result;
};

// Under a deadline, a case gets only the rounds that it must have. One for which there is no time
// beside the others waits until they have ended. If there is none then, it gets no result.
void sample_in_rounds(Executor& executor, const std::vector<PendingCase>& cases,
                      const Deadline& deadline, const RoundEvents& events);

}  // namespace triptych
