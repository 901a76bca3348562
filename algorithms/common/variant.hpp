// One way to solve an algorithm's problems, on one backend.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "algorithms/common/knob.hpp"
#include "algorithms/common/problem.hpp"
#include "algorithms/common/stage_clock.hpp"

namespace triptych {

// The minimum use of each device resource, by stage name.
using Demands = std::map<std::string, Amounts>;

// One problem, set up on one device.
class Job : public Interface {
 public:
  // Every call starts afresh. Any repacking that a variant needs counts as computing.
  virtual void run(const Inputs& inputs, Outputs& outputs, StageClock& clock) = 0;
  // What a reader of the result should know about how it was computed.
  [[nodiscard]] virtual std::string note() const = 0;
  [[nodiscard]] virtual Demands demands() const = 0;
};

struct VariantInfo {
  std::string name;
  std::string summary;
  std::vector<Knob> knobs;
  double tolerance = 0;  // the largest Assessment::error that passes
  Backend backend = Backend::cpu;
  std::vector<Constraint> constraints;  // between its knobs

  // The first constraint that `values` break, or null. `values` must set every knob.
  [[nodiscard]] const Constraint* broken_constraint(const Settings& values) const {
    for (const Constraint& constraint : constraints) {
      if (!constraint.holds(values)) return &constraint;
    }
    return nullptr;
  }
};

struct Variant : VariantInfo {
  // Throws `unsupported` for a problem beyond the device. The job refers to problem and device.
  std::function<std::unique_ptr<Job>(const Problem&, Device&, const Settings& knobs)> make_job;
};

}  // namespace triptych
