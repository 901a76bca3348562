// Runs, verifies, sweeps, reproduces and tunes: requests in, rows and events out. It never prints
// or exits. Each request gets a worker process, so a kernel that crashes or hangs costs one row.
//
//   const std::vector<Algorithm> algorithms = all_algorithms();
//   const Runner runner(algorithms, {.worker_program = "/usr/local/bin/triptych"});
//   const CampaignResult result = runner.sweep({.scope = {"raycast", {{"size", "64,128"}}}});
#pragma once

#include <stop_token>

#include "harness/runner/events.hpp"
#include "harness/runner/requests.hpp"

namespace triptych {

struct RunnerOptions {
  // A program whose main() hands the same algorithms to run_program(), as `triptych` does.
  Path worker_program;
  Listener listener;  // called on the thread that made the request
  // After a stop request, the work soon throws an Error of the kind `cancelled`. Stored results are
  // kept, and repeating the request resumes from them.
  std::stop_token stop;
};

// A case that goes wrong is a row with that status. Errors are thrown only for the request itself:
// `bad_input`, a backend that was named and cannot run, or a folder that cannot be written.
class Runner {
 public:
  // Cases in the results refer to `algorithms`.
  Runner(const std::vector<Algorithm>& algorithms, RunnerOptions options)
      : algorithms_(algorithms), options_(std::move(options)) {}

  [[nodiscard]] RunResult run(const RunRequest& request) const;
  // A row for each variant, which is checked on its algorithm's awkward examples.
  [[nodiscard]] CsvTable verify(const Scope& scope) const;
  [[nodiscard]] CampaignResult sweep(const SweepRequest& request) const;
  [[nodiscard]] CampaignResult reproduce(const ReproduceRequest& request) const;
  [[nodiscard]] TuneResult tune(const TuneRequest& request) const;

  // The cases that a sweep would have. Each algorithm uses its benchmark problem unless the scope
  // describes another.
  [[nodiscard]] Benchmarks plan_benchmarks(const Scope& scope) const;
  // Records this machine and build as a run with no cases yet. An existing run is left unchanged,
  // but must come from the same machine and build.
  void start_run(const Path& out, const std::string& command) const;

 private:
  const std::vector<Algorithm>& algorithms_;
  RunnerOptions options_;
};

}  // namespace triptych
