#include "harness/measure/checked_outputs.hpp"

#include <fmt/core.h>

#include <cmath>

#include "algorithms/element_check.hpp"
#include "backends/cpu/uncached.hpp"
#include "backends/support/text.hpp"

namespace triptych {

// CUDA writes pinned memory over the bus. Every other download ends with a copy by the CPU.
Poison poison_for(Backend backend, const Array& window) {
  return backend == Backend::cuda && window.pinned() ? cpu::poison_uncached : poison;
}

class CheckedOutputs::CheckedSink final : public Sink {
 public:
  CheckedSink(CheckedOutputs& owner, std::string output, std::span<float> window,
              Poison poison_batch)
      : owner_(owner),
        output_(std::move(output)),
        layout_(owner.problem_.output_layout(output_)),
        window_(window),
        poison_batch_(poison_batch) {
    owner_.values_due_ += layout_.count();
  }

  void fill(const Writer& write) override {
    take_batches([&](std::int64_t first_item, std::span<float> batch) {
      write(first_item, batch);
      return true;
    });
  }

  void fill_while(const std::function<bool(std::span<float>)>& write) override {
    take_batches([&](std::int64_t /*first_item*/, std::span<float> batch) { return write(batch); });
  }

  void fill_exactly(std::span<const double> values) override {
    owner_.clock_.off_the_clock([&] {
      owner_.check_.inspect_exactly(output_, values);
      if (owner_.observer_)
        owner_.observer_(output_, std::vector<float>(values.begin(), values.end()));
    });
    owner_.values_due_ -= std::ssize(values);
  }

 private:
  void take_batches(const std::function<bool(std::int64_t, std::span<float>)>& write) {
    const std::int64_t count = layout_.count();
    bool goes_on = true;
    for (std::int64_t offset = 0; goes_on && offset < count; offset += std::ssize(window_)) {
      const std::span<float> batch = window_.first(std::min(std::ssize(window_), count - offset));
      owner_.clock_.off_the_clock([&] { poison_batch_(batch); });
      goes_on = write(offset / layout_.item_size(), batch);
      owner_.clock_.off_the_clock([&] { inspect(offset, batch); });
    }
    owner_.values_due_ -= count;
  }

  void inspect(std::int64_t offset, std::span<const float> batch) const {
    if (const std::int64_t first = first_not_finite(batch); first < std::ssize(batch)) {
      if (owner_.not_finite_ == 0)
        owner_.first_not_finite_ = output_ + format_position(offset + first, layout_.shape);
      owner_.not_finite_ +=
          std::ranges::count_if(batch, [](float value) { return !std::isfinite(value); });
    }
    owner_.check_.inspect(output_, offset, batch);
    if (owner_.observer_) owner_.observer_(output_, batch);
  }

  CheckedOutputs& owner_;
  std::string output_;
  Layout layout_;
  std::span<float> window_;
  Poison poison_batch_;
};

void CheckedOutputs::add(const std::string& output, std::span<float> window, Poison poison_batch) {
  sinks_[output] = std::make_unique<CheckedSink>(*this, output, window, poison_batch);
}

std::string CheckedOutputs::judge(Assessment& assessment, double tolerance) const {
  std::string fault = find_grave_fault(assessment);
  if (!fault.empty()) {
    assessment.error = std::numeric_limits<double>::infinity();
  } else if (!(assessment.error <= tolerance)) {
    fault = fmt::format("an error of {:.3g} exceeds the tolerance of {:.3g}", assessment.error,
                        tolerance);
  }
  return fault.empty() || values_due_ > 0
             ? fault
             : join({fault, describe(check_.mismatches(tolerance))}, "; ");
}

std::string CheckedOutputs::find_grave_fault(const Assessment& assessment) const {
  if (!assessment.fault.empty()) return assessment.fault;
  if (values_due_ > 0) return "part of the output was never delivered";
  if (not_finite_ == 0) return "";
  return fmt::format(
      "the output has values that are NaN, infinite or never written: {}, from {} on", not_finite_,
      first_not_finite_);
}

std::string CheckedOutputs::describe(const Mismatches& mismatches) const {
  if (mismatches.count == 0) return "";
  const Mismatches::Element& worst = mismatches.worst;
  const std::string position =
      format_position(worst.index, problem_.output_layout(mismatches.output).shape);
  return fmt::format(
      "wrong in {} of {} checked, and worst at {}{}, which is {:.9g} and should be {:.9g}",
      mismatches.count, counted(mismatches.checked, "value"), mismatches.output, position,
      worst.value, worst.right);
}

}  // namespace triptych
