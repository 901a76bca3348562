#include "harness/measure/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "backends/error.hpp"

namespace triptych {
namespace {

constexpr std::int64_t kWindowFloats = 256 * kMebibyte / kFloatBytes;

std::int64_t items_per_window(const Layout& layout) {
  return std::clamp<std::int64_t>(kWindowFloats / layout.item_size(), 1, layout.item_count());
}

void poison(std::span<float> values) {
  const std::int64_t count = std::ssize(values);
#pragma omp parallel for if (count > kMebibyte)
  for (std::int64_t i = 0; i < count; ++i) values[i] = NAN;
}

// What the sinks of one run share.
struct Inspection {
  StageClock& clock;
  Check& check;
  const Observer& observer;
  std::int64_t values_due = 0;
  bool all_finite = true;
};

// Hands out poisoned memory, and looks at every value that comes back.
class CheckedSink final : public Sink {
 public:
  CheckedSink(std::string output, Layout layout, std::span<float> window, Inspection& inspection)
      : output_(std::move(output)),
        layout_(std::move(layout)),
        window_(window),
        inspection_(inspection) {
    inspection_.values_due += layout_.count();
  }

  [[nodiscard]] std::int64_t capacity() const override { return items_per_window(layout_); }

  std::span<float> reserve(std::int64_t items) override {
    const std::int64_t count = items * layout_.item_size();
    if (items > capacity() || offset_ + count > layout_.count()) {
      throw failure("a job asked for more of its " + output_ + " than there is room for");
    }
    batch_ = window_.first(count);
    inspection_.clock.off_the_clock([&] { poison(batch_); });
    return batch_;
  }

  void commit() override {
    inspection_.clock.off_the_clock([&] {
      if (first_not_finite(batch_) < std::ssize(batch_)) inspection_.all_finite = false;
      inspection_.check.inspect(output_, offset_, batch_);
      if (inspection_.observer) inspection_.observer(output_, batch_);
    });
    offset_ += std::ssize(batch_);
    inspection_.values_due -= std::ssize(batch_);
    batch_ = {};
  }

 private:
  std::string output_;
  Layout layout_;
  std::span<float> window_;
  Inspection& inspection_;
  std::span<float> batch_;
  std::int64_t offset_ = 0;
};

std::shared_ptr<Array> window_for(const Layout& layout, std::shared_ptr<Array>& shared) {
  const std::int64_t floats = items_per_window(layout) * layout.item_size();
  if (shared == nullptr || shared->layout().count() < floats) {
    shared.reset();
    shared = std::make_shared<Array>(Layout{.shape = {floats}});
  }
  return shared;
}

void judge(const Inspection& inspection, double tolerance, Run& run) {
  if (inspection.values_due > 0) {
    run.fault = "part of the output was never delivered";
  } else if (!inspection.all_finite) {
    run.fault = "the output has values that are NaN, infinite or never written";
  }
  if (!run.fault.empty()) {
    run.assessment.error = std::numeric_limits<double>::infinity();
  } else if (!(run.assessment.error <= tolerance)) {
    run.fault = fmt::format("an error of {:.3g} exceeds the tolerance of {:.3g}",
                            run.assessment.error, tolerance);
  }
}

}  // namespace

Trial::Trial(Case subject, Workload workload, Device& device, Windows& windows)
    : case_(std::move(subject)), workload_(std::move(workload)), device_(device) {
  for (const auto& [name, input] : workload_.inputs.arrays) device_.pin(*input);
  for (const std::string& output : case_.algorithm->outputs) {
    windows_[output] = window_for(workload_.problem->output_layout(output), windows[output]);
    device_.pin(*windows_[output]);
  }
  const Settings& conditions = case_.conditions;
  device_.limit_memory(conditions.has("memory-limit") ? conditions.integer("memory-limit") : 0);

  device_.synchronize();
  const Stopwatch stopwatch;
  job_ = case_.variant->make_job(*workload_.problem, device_, case_.knobs);
  device_.synchronize();
  setup_ms_ = stopwatch.ms();
}

Run Trial::run_once(bool time_parts, const Observer& observer) {
  const Stopwatch stopwatch;
  workload_.check->conclude();  // Forgets whatever a failed run left.
  const bool cold = case_.conditions.text("cache") == "cold";
  StageClock clock(device_, {.cold_cache = cold, .time_parts = time_parts});
  Inspection inspection{clock, *workload_.check, observer};
  Outputs outputs;
  clock.off_the_clock([&] {
    for (const auto& [name, window] : windows_) {
      outputs[name] = std::make_unique<CheckedSink>(name, workload_.problem->output_layout(name),
                                                    window->values(), inspection);
    }
  });

  job_->run(workload_.inputs, outputs, clock);

  Run run{.times = clock.finish(),
          .assessment = workload_.check->conclude(),
          .has_parts = clock.saw_parts()};
  judge(inspection, case_.variant->tolerance, run);
  run.seconds = stopwatch.seconds();
  return run;
}

}  // namespace triptych
