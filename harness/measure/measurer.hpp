// Sets cases up on their devices, and measures them one at a time.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "harness/cases/case.hpp"
#include "harness/cases/workloads.hpp"
#include "harness/measure/device_pool.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/measure/run_log.hpp"
#include "harness/measure/sampling/effort.hpp"

namespace triptych {

class Measurer {
 public:
  explicit Measurer(int device_index = 0) : devices_(device_index) {}

  DevicePool& devices() { return devices_; }
  Workloads& workloads() { return workloads_; }

  // In these three, only bad input throws: any other error becomes the status. There is no
  // `startup` stage. `observer` sees the outputs of the first run.
  Measurement measure(const Case& subject, const Effort& effort, const Observer& observer = {});
  // For a caller that decides on the runs.
  using Method = std::function<void(Trial&, RunLog&)>;
  Measurement measure_by(const Case& subject, const Method& method);
  // One run, for its result. Nothing is warmed up, so its times are not for showing.
  Measurement check(const Case& subject);

  // Runs the variant on a small problem of the same kind, unless it has done so before. That loads
  // the code, and starts the threads and libraries, that a first run would otherwise wait for.
  void warm_up(const Case& subject);

  Trial set_up(const Case& subject);
  Trial set_up(const Case& subject, Workload workload);
  double work_of(const Case& subject);

 private:
  Measurement run_by(const Case& subject, const Method& method);

  DevicePool devices_;  // First, since pinned arrays must go before their device.
  Workloads workloads_;
  Windows windows_;
  std::set<std::string> warmed_;
};

// Calls `work`, and turns any error but bad input into a measurement with no times.
std::optional<Measurement> catch_fault(const std::function<void()>& work);

// The algorithm's first example, with the case's variant, knobs and choices. Nothing if the
// algorithm has no examples.
std::optional<Case> small_case_like(const Case& subject);

}  // namespace triptych
