#include "harness/measure/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "algorithms/element_check.hpp"
#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

std::shared_ptr<Array> window_for(const Layout& batch, std::shared_ptr<Array>& shared) {
  if (shared == nullptr || shared->layout().count() < batch.count()) {
    shared.reset();
    shared = std::make_shared<Array>(Layout{.shape = {batch.count()}});
  }
  return shared;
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
  if (workload_.twin != nullptr) {
    for (const auto& [name, input] : workload_.twin->inputs.arrays) prepare(*input);
  }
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
  const bool has_uploads = workload_.inputs.has_direct_uploads();
  return {.ms = setup_ms_,
          .peak_bytes = device_.peak_memory() + bytes_of_direct_uploads(workload_.inputs),
          .note = join({job_->note(), has_uploads ? "calibrated on the device" : "",
                        stand_in_run_ ? "checked in full on a small stand-in" : ""},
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

// A twin that cannot be checked only serves to go first, where it exposes a kernel that replays.
const Workload& Trial::next_workload() {
  const int run = runs_++;
  const Workload* twin = workload_.twin.get();
  const bool is_twins_turn = twin != nullptr && (twin->check != nullptr ? run % 2 == 0 : run == 0);
  return is_twins_turn ? *twin : workload_;
}

std::string Trial::when(const Workload& workload) const {
  if (runs_ > 1 || &workload == &workload_) {
    return std::string("; this was on a later run, with other inputs than the first") +
           (workload_.twin->check == nullptr ? ", which is not checked" : "");
  }
  const std::vector<KernelArray> arrays = workload.problem->kernel_signature().arrays;
  const bool is_users_data =
      case_.algorithm->inputs.empty() && std::ranges::any_of(arrays, &KernelArray::is_halved);
  return is_users_data ? std::string("; this was ") + kTwinInputs : "";
}

Run Trial::run_once(const Workload& workload, bool time_parts, const Observer& observer) {
  const Stopwatch stopwatch;
  Check& check = workload.check != nullptr ? *workload.check : *workload_.check;
  check.conclude();  // Forgets whatever a failed run left.
  const bool cold = case_.conditions.text("cache") == "cold";
  // Reading the CPU's clock costs almost nothing, so every CPU run also times the parts.
  const bool on_cpu = device_.info().backend == Backend::cpu;
  StageClock clock(device_, {.cold_cache = cold, .time_parts = time_parts || on_cpu});
  CheckedOutputs outputs(*workload_.problem, check, clock, observer);
  clock.off_the_clock([&] {
    for (const auto& [name, window] : windows_) {
      const std::int64_t count = workload_.problem->output_batch(name, device_).count();
      outputs.add(name, window->values().first(count), poison_for(device_.info().backend, *window));
    }
  });
  job_->run(workload.inputs, outputs.sinks(), clock);

  Run run{.times = clock.finish(),
          .clocks = device_.read_clocks(),
          .assessment = check.conclude(),
          .gpu_parts = on_cpu ? 0 : clock.part_count(),
          .overlapped = clock.saw_overlap()};
  count_direct_uploads(workload.inputs, run.times);
  if (workload.check != nullptr) {
    run.fault = outputs.judge(run.assessment, case_.variant->tolerance);
  } else {
    run.assessment = {};
  }
  if (&workload != &workload_) run.assessment.quality.clear();
  run.fault = join({job_->fault(), run.fault}, "; ");
  if (!run.fault.empty() && workload_.twin != nullptr) run.fault += when(workload);
  if (stand_in_run_) take_verdict(*stand_in_run_, run);
  setup_ms_ += clock.late_setup_ms();
  run.seconds = stopwatch.seconds() - clock.late_setup_ms() / 1000;
  return run;
}

}  // namespace triptych
