// Measures cases: warms up, samples until steady or out of time, and checks every run.
#pragma once

#include <string>

#include "harness/measure/case.hpp"
#include "harness/measure/device_pool.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/measure/sampler.hpp"
#include "harness/measure/workloads.hpp"

namespace triptych {

struct Effort {
  // For one case. There is always one run, so 0 asks for exactly that.
  double budget_seconds = 0;
  // Settings that the cost is linear in. A case over its budget runs shorter and is scaled.
  std::vector<std::string> linear_axes;

  [[nodiscard]] bool may_scale(const Case& subject) const {
    return !subject.problem.only(linear_axes).values().empty();
  }
};

class Measurer {
 public:
  explicit Measurer(int device_index = 0) : devices_(device_index) {}

  DevicePool& devices() { return devices_; }
  Workloads& workloads() { return workloads_; }

  // Only bad input throws: any other error becomes the status. There is no `startup` stage.
  // `observer` sees the outputs of the first run.
  Measurement measure(const Case& subject, const Effort& effort, const Observer& observer = {});

  // The same, for a caller that decides which runs follow the first.
  using Method = std::function<void(Sampler&)>;
  Measurement measure_by(const Case& subject, const Method& method);

 private:
  Measurement attempt(const Case& subject, const std::function<Measurement()>& work);
  double work_of(const Case& subject);
  Measurement at_rate(Case subject, const Effort& effort);
  Trial set_up(const Case& subject);
  std::optional<Measurement> extrapolate(const Case& subject, const Effort& effort);

  DevicePool devices_;  // First, since pinned arrays must go before their device.
  Workloads workloads_;
  Windows windows_;
};

}  // namespace triptych
