#include "harness/measure/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "algorithms/element_check.hpp"
#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

// What the sinks of one run share.
struct CheckState {
  StageClock& clock;
  Check& check;
  const Observer& observer;
  std::int64_t values_due = 0;
  bool all_finite = true;
};

// Hands out poisoned memory, and checks every value that comes back.
class CheckedSink final : public Sink {
 public:
  CheckedSink(std::string output, Layout layout, std::span<float> window, CheckState& check_state)
      : output_(std::move(output)),
        layout_(std::move(layout)),
        window_(window),
        check_state_(check_state) {
    check_state_.values_due += layout_.count();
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

 private:
  void take_batches(const std::function<bool(std::int64_t, std::span<float>)>& write) {
    const std::int64_t count = layout_.count();
    bool goes_on = true;
    for (std::int64_t offset = 0; goes_on && offset < count; offset += std::ssize(window_)) {
      const std::span<float> batch = window_.first(std::min(std::ssize(window_), count - offset));
      check_state_.clock.off_the_clock([&] { poison(batch); });
      goes_on = write(offset / layout_.item_size(), batch);
      check_state_.clock.off_the_clock([&] { inspect(offset, batch); });
    }
    check_state_.values_due -= count;
  }

  void inspect(std::int64_t offset, std::span<const float> batch) const {
    if (first_not_finite(batch) < std::ssize(batch)) check_state_.all_finite = false;
    check_state_.check.inspect(output_, offset, batch);
    if (check_state_.observer) check_state_.observer(output_, batch);
  }

  std::string output_;
  Layout layout_;
  std::span<float> window_;
  CheckState& check_state_;
};

std::shared_ptr<Array> window_for(const Layout& batch, std::shared_ptr<Array>& shared) {
  if (shared == nullptr || shared->layout().count() < batch.count()) {
    shared.reset();
    shared = std::make_shared<Array>(Layout{.shape = {batch.count()}});
  }
  return shared;
}

void judge(const CheckState& check_state, double tolerance, Run& run) {
  if (!run.assessment.fault.empty()) {
    run.fault = run.assessment.fault;
  } else if (check_state.values_due > 0) {
    run.fault = "part of the output was never delivered";
  } else if (!check_state.all_finite) {
    run.fault = "the output has values that are NaN, infinite or never written";
  }
  if (!run.fault.empty()) {
    run.assessment.error = std::numeric_limits<double>::infinity();
  } else if (!(run.assessment.error <= tolerance)) {
    run.fault = fmt::format("an error of {:.3g} exceeds the tolerance of {:.3g}",
                            run.assessment.error, tolerance);
  }
}

Run run_stand_in(Case subject, const Workload& stand_in, Device& device) {
  subject.conditions.erase("memory-limit");
  Windows windows;
  return Trial(std::move(subject), stand_in, device, windows).run();
}

void take_verdict(const Run& stand_in, Run& run) {
  run.assessment.error = std::max(run.assessment.error, stand_in.assessment.error);
  if (stand_in.fault.empty() || !run.assessment.fault.empty()) return;
  run.fault = "on a small problem of the same kind, " + stand_in.fault;
}

}  // namespace

bool Run::parts_cost_time() const {
  constexpr double kStampsMs = 0.02;
  constexpr double kNegligible = 0.002;
  return kStampsMs * static_cast<double>(gpu_parts) > kNegligible * times.at("compute").ms();
}

Trial::Trial(Case subject, Workload workload, Device& device, Windows& windows)
    : case_(std::move(subject)), workload_(std::move(workload)), device_(device) {
  if (workload_.stand_in != nullptr)
    stand_in_run_ = run_stand_in(case_, *workload_.stand_in, device_);
  const Settings& conditions = case_.conditions;
  device_.limit_memory(conditions.has("memory-limit") ? conditions.integer("memory-limit") : 0);
  for (const auto& [name, input] : workload_.inputs.arrays) prepare(*input);
  for (const std::string& output : case_.algorithm->outputs) {
    windows_[output] =
        window_for(workload_.problem->output_batch(output, device_), windows[output]);
    prepare(*windows_[output]);
  }
  device_.take_footprints();  // Discards any left by a case whose set-up failed.

  device_.synchronize();
  const Stopwatch stopwatch;
  job_ = case_.variant->make_job(*workload_.problem, device_, case_.knobs);
  device_.synchronize();
  setup_ms_ = stopwatch.ms();
  footprints_ = device_.take_footprints();
}

SetupRecord Trial::setup_record() const {
  return {.ms = setup_ms_,
          .peak_bytes = device_.peak_memory(),
          .note = join({job_->note(), stand_in_run_ ? "checked in full on a small stand-in" : ""},
                       "; "),
          .demands = job_->demands(),
          .footprints = footprints_};
}

void Trial::prepare(const Array& array) {
  const Settings& conditions = case_.conditions;
  if (conditions.has("host-memory") && conditions.text("host-memory") == "ordinary") {
    array.keep_pinned(nullptr);
  } else {
    device_.pin(array);
  }
}

Run Trial::run_once(bool time_parts, const Observer& observer) {
  const Stopwatch stopwatch;
  workload_.check->conclude();  // Forgets whatever a failed run left.
  const bool cold = case_.conditions.text("cache") == "cold";
  // Reading the CPU's clock costs almost nothing, so every CPU run also times the parts.
  const bool on_cpu = device_.info().backend == Backend::cpu;
  StageClock clock(device_, {.cold_cache = cold, .time_parts = time_parts || on_cpu});
  CheckState check_state{clock, *workload_.check, observer};
  Outputs outputs;
  clock.off_the_clock([&] {
    for (const auto& [name, window] : windows_) {
      const Problem& problem = *workload_.problem;
      const auto batch = window->values().first(problem.output_batch(name, device_).count());
      outputs[name] =
          std::make_unique<CheckedSink>(name, problem.output_layout(name), batch, check_state);
    }
  });

  job_->run(workload_.inputs, outputs, clock);

  Run run{.times = clock.finish(),
          .clocks = device_.read_clocks(),
          .assessment = workload_.check->conclude(),
          .gpu_parts = on_cpu ? 0 : clock.part_count(),
          .overlapped = clock.saw_overlap()};
  judge(check_state, case_.variant->tolerance, run);
  if (stand_in_run_) take_verdict(*stand_in_run_, run);
  setup_ms_ += clock.late_setup_ms();
  run.seconds = stopwatch.seconds() - clock.late_setup_ms() / 1000;
  return run;
}

}  // namespace triptych
