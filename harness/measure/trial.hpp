// A case that is set up on its device. Each run of it is timed and checked.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "harness/cases/case.hpp"
#include "harness/cases/workloads.hpp"

namespace triptych {

// Sees each batch of an output, off the clock.
using Observer = std::function<void(const std::string& output, std::span<const float> values)>;

// The host buffers that outputs pass through, by name. Pinning is slow, so cases share them.
using Windows = std::map<std::string, std::shared_ptr<Array>>;

struct Run {
  StageTimes times;
  std::optional<Clocks> clocks;  // at the end of the run
  Assessment assessment;
  std::string fault;           // why the result is wrong; empty if it is right
  bool in_parts = false;       // whether it counts only for the algorithm's own stages
  std::int64_t gpu_parts = 0;  // how many such stages ran on a GPU
  bool overlapped = false;     // whether uploads ran beside the computing
  double seconds = 0;          // includes checking, excludes set-up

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

  Run run(const Observer& observer = {}) { return run_once(false, observer); }
  // With the algorithm's own stages timed as well.
  Run run_with_parts() { return run_once(true, {}); }

  [[nodiscard]] SetupRecord setup_record() const;

 private:
  Run run_once(bool time_parts, const Observer& observer);
  void prepare(const Array& array);

  Case case_;
  Workload workload_;
  Device& device_;
  std::optional<Run> stand_in_run_;
  Windows windows_;
  std::unique_ptr<Job> job_;
  double setup_ms_ = 0;
  std::map<std::string, Footprint> footprints_;
};

}  // namespace triptych
