// A case that is set up on its device. Each run of it is timed and checked.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "harness/cases/case.hpp"
#include "harness/cases/workloads.hpp"
#include "harness/measure/checked_outputs.hpp"
#include "harness/measure/energy.hpp"

namespace triptych {

// The host buffers that outputs pass through, by name. Pinning is slow, so cases share them.
using Windows = std::map<std::string, std::shared_ptr<Array>>;

struct Run {
  StageTimes times;
  std::optional<Clocks> clocks;  // at the end of the run
  Assessment assessment;
  std::string fault;                // why the result is wrong; empty if it is right
  bool in_parts = false;            // whether it counts only for the algorithm's own stages
  std::int64_t gpu_parts = 0;       // how many such stages ran on a GPU
  bool overlapped = false;          // whether uploads ran beside the computing
  double seconds = 0;               // includes checking, excludes set-up
  std::optional<double> energy_mj;  // of the computing, if it was measured

  // Whether time stamps around the algorithm's own stages would show in the time of `compute`.
  [[nodiscard]] bool parts_cost_time() const;
};

struct SetupRecord {
  double ms = 0;  // includes set-up that was deferred to the runs
  std::int64_t peak_bytes = 0;
  std::string note;
  Demands demands;
  std::map<std::string, Footprint> footprints;
};

class Trial {
 public:
  Trial(Case subject, Workload workload, Device& device, Windows& windows);

  // Runs alternate between any twin and the workload itself, but an observer gets the latter.
  Run run(const Observer& observer = {}) {
    return run_once(observer ? workload_ : next_workload(), false, observer);
  }
  // With the algorithm's own stages timed as well.
  Run run_with_parts() { return run_once(next_workload(), true, {}); }

  const Workload& next_workload();
  Run run_on(const Workload& workload, const Observer& observer) {
    return run_once(workload, false, observer);
  }

  // Of computing what the `last` run did. Throws `unsupported` if the device cannot tell.
  double measure_energy_mj(const Run& last) {
    return energy_of_computing_mj(device_, *job_, last.times.at("compute").ms());
  }

  [[nodiscard]] SetupRecord setup_record() const;

 private:
  Run run_once(const Workload& workload, bool time_parts, const Observer& observer);
  // What a message about a kernel file's fault adds on the run that it came from.
  [[nodiscard]] std::string when(const Workload& workload) const;
  void prepare(const Array& array);

  Case case_;
  Workload workload_;
  Device& device_;
  std::optional<Run> stand_in_run_;
  Windows windows_;
  std::unique_ptr<Job> job_;
  int runs_ = 0;
  double setup_ms_ = 0;
  std::map<std::string, Footprint> footprints_;
};

}  // namespace triptych
