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

  // Any harm that the last run did apart from its results, such as a write outside an array.
  [[nodiscard]] virtual std::string fault() const { return ""; }
  // Queues the last run's computing once more, with no transfer, so that its energy can be read.
  virtual void compute_again() { throw unsupported("only a kernel file's energy can be measured"); }
};

struct VariantInfo {
  std::string name;
  std::string summary;
  std::vector<Knob> knobs;
  double tolerance = 0;  // the largest Assessment::error that passes
  Backend backend = Backend::cpu;
  std::vector<Constraint> constraints;  // between its knobs
  // Stages that it times, although most of their work is done within another.
  std::vector<std::string> fused_stages;

  // The first constraint that `values` break, or null. `values` must set every knob.
  [[nodiscard]] const Constraint* broken_constraint(const Settings& values) const {
    for (const Constraint& constraint : constraints) {
      if (!constraint.holds(values)) return &constraint;
    }
    return nullptr;
  }

  void require_constraints(const Settings& values) const {
    const Constraint* broken = broken_constraint(values);
    if (broken == nullptr) return;
    const Settings own = values.only(names_of(parameters_of(knobs)));
    throw unsupported(to_string(own) + " breaks the rule that " + broken->rule);
  }
};

// What sets a user's kernel apart from the variants that are built in.
struct KernelFile {
  std::string hash;                // of all that decides its speed but for the knobs
  std::vector<Settings> examples;  // in place of the algorithm's
  // Compiles into the cache, so that a later set-up need not. It takes the knobs together with the
  // problem's macros, and opens no device. Null if only the device's driver can compile.
  std::function<void(const Settings& values, const DeviceInfo&)> compile;
};

struct Variant : VariantInfo {
  // Throws `unsupported` for a problem beyond the device. The job refers to problem and device.
  std::function<std::unique_ptr<Job>(const Problem&, Device&, const Settings& knobs)> make_job;
  std::shared_ptr<const KernelFile> file;  // null for a variant that is built in
};

}  // namespace triptych
