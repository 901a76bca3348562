// Samples cases in interleaved rounds, so that a machine's drift affects them equally.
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

// Each callback gets the case's index in the list. Only `on_result` is required.
struct RoundEvents {
  std::function<void(std::size_t place, int round)> on_turn;
  // Called when a case has its minimum rounds and will get more.
  std::function<void(std::size_t place, const Measurement&)> on_interim;
  std::function<void(std::size_t place, const Measurement&)> on_result;
};

// Under a deadline, a case gets only its minimum rounds. A case that does not fit in the time
// alongside the others waits until they end, and gets no result if it still does not fit.
void sample_in_rounds(Executor& executor, const std::vector<PendingCase>& cases,
                      const Deadline& deadline, const RoundEvents& events);

}  // namespace triptych
