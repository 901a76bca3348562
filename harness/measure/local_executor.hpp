// Sets cases up and runs them in this process. A worker has one of these.
#pragma once

#include <set>

#include "harness/measure/executor.hpp"

namespace triptych {

class LocalExecutor final : public Executor {
 public:
  explicit LocalExecutor(int device_index = 0) : devices_(device_index) {}

  DevicePool& devices() { return devices_; }
  Workloads& workloads() { return workloads_; }

  DeviceStatus device(Backend backend) override;
  std::map<std::string, double> measure_traits(Backend backend) override;
  void allow_direct_uploads(bool is_allowed) override;
  PosedProblem pose(const Case& subject) override;
  std::string fingerprint_input(const Case& subject, const std::string& input) override;
  void warm_up(const Case& subject) override;
  void load(const Case& subject) override;
  void set_up(StandIn stand_in) override;
  Run run(RunKind kind) override;
  SetupRecord tear_down() override;
  void open_outputs(const Case& subject, const OutputFiles& files,
                    const DeliveryListener& listener) override;
  void commit_outputs() override;
  std::string explain(const Case& subject, const Path& folder) override;

 private:
  void make_trial(StandIn stand_in);
  Device& device_of(const Case& subject);
  Workload workload_of(const Case& subject);

  DevicePool devices_;  // Declared first, since pinned arrays must be freed before their device.
  Workloads workloads_;
  Windows windows_;
  std::set<std::string> warmed_;

  Case loaded_case_;
  Workload loaded_workload_;
  std::unique_ptr<Trial> trial_;
  std::unique_ptr<OutputWriters> writers_;
  Observer observer_;
};

}  // namespace triptych
