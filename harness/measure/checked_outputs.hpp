// The sinks of one run. They hand out poisoned memory, and check every value that comes back.
#pragma once

#include "algorithms/common/problem.hpp"
#include "algorithms/common/stage_clock.hpp"

namespace triptych {

// Sees each batch of an output, off the clock.
using Observer = std::function<void(const std::string& output, std::span<const float> values)>;

using Poison = void (*)(std::span<float> values);

// How to poison `window` without slowing the backend that writes it next. Cases of all backends
// share a window, so it may still be pinned from an earlier one.
Poison poison_for(Backend backend, const Array& window);

class CheckedOutputs : public Interface {
 public:
  CheckedOutputs(const Problem& problem, Check& check, StageClock& clock, const Observer& observer)
      : problem_(problem), check_(check), clock_(clock), observer_(observer) {}

  // Its batches pass through `window`, each after `poison_batch` has filled it.
  void add(const std::string& output, std::span<float> window, Poison poison_batch);
  Outputs& sinks() { return sinks_; }

  // Why the run is wrong, and in which values. Empty if it is right. `assessment` is the check's,
  // and its error becomes infinite for a fault that no tolerance would excuse.
  [[nodiscard]] std::string judge(Assessment& assessment, double tolerance) const;

 private:
  class CheckedSink;
  [[nodiscard]] std::string find_grave_fault(const Assessment& assessment) const;
  [[nodiscard]] std::string describe(const Mismatches& mismatches) const;

  const Problem& problem_;
  Check& check_;
  StageClock& clock_;
  const Observer& observer_;
  Outputs sinks_;
  std::int64_t values_due_ = 0;
  std::int64_t not_finite_ = 0;
  std::string first_not_finite_;  // its output and position
};

}  // namespace triptych
