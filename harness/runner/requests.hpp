// What a runner can be asked to do, and what it gives back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/measure/measurement.hpp"
#include "harness/measure/sampling/effort.hpp"
#include "harness/report/report.hpp"
#include "harness/tables/csv.hpp"
#include "harness/worker/worker.hpp"

namespace triptych {

// The cases that a request is about, and where they run.
struct Scope {
  std::string algorithm;  // empty for all
  // Parameters, knobs and conditions, as a user would type them. Where several cases are measured,
  // each may be a list: "8,16" or "8:64:8".
  Settings settings;
  std::vector<Backend> backends;      // none for all that can run here
  std::vector<std::string> variants;  // none for all
  int device = 0;                     // the GPU
  bool device_is_named = false;       // It is then an error if no backend has it.
  double timeout_seconds = kNoTimeout;
};

// See Effort.
struct Sampling {
  std::optional<double> budget_seconds;  // or else what is usual for the request
  int samples = 0;

  [[nodiscard]] Effort effort(double usual_budget_seconds) const {
    return {.budget_seconds = budget_seconds.value_or(usual_budget_seconds), .samples = samples};
  }
};

struct Storage {
  std::optional<Path> out;  // the run's folder, new or to resume
  Shard shard;
  std::string command;  // how the run was asked for, which it records
};

// Of at most one backend and variant. Without a backend, the fastest that can take the problem.
struct RunRequest {
  Scope scope;
  Sampling sampling;
  OutputFiles files;        // which appear only if the result is right
  bool is_untuned = false;  // with the default knobs, whatever a tuning has found
};

struct RunResult {
  Case subject;
  Settings settings;  // the problem's, with defaults and derived values
  Measurement measurement;
  CsvTable rows;
  std::vector<float> history;
};

// Without a folder, these two choose one under runs/, and the same request comes back to it.
struct SweepRequest {
  static constexpr double kUsualBudgetSeconds = 2;

  Scope scope;
  Sampling sampling;
  Storage storage;
  bool is_dry_run = false;  // lists the cases that are still to measure, and stores nothing
};

struct ReproduceRequest {
  static constexpr double kQuickBudgetSeconds = 0.1;
  static constexpr double kFullBudgetSeconds = 10;

  Scope scope;
  Sampling sampling;
  Storage storage;
  bool is_dry_run = false;
  std::vector<std::string> studies;  // names or paths; none for all that are built in
  std::string scale = "quick";       // or "full"
  // Any time that is left goes to the verdicts that are open.
  std::optional<double> time_limit_seconds;
  bool is_exact = false;  // No case is shortened and scaled.
};

struct CampaignResult {
  Path folder;
  // One for each study, or for the sweep, with this request's rows. Of a dry run, the identities of
  // the `pending` cases.
  std::vector<std::pair<std::string, CsvTable>> tables;
  std::vector<Case> pending;
  std::optional<Report> report;  // nothing while other shards are at work
  std::size_t faults = 0;        // cases that were wrong or failed
};

struct TuneRequest {
  static constexpr double kUsualSeconds = 30;

  Scope scope;
  Storage storage;                 // Without a folder, only the winners are kept.
  double seconds = kUsualSeconds;  // for each variant and problem
};

struct TuneResult {
  std::map<const Algorithm*, CsvTable> winners;
  std::optional<Report> report;
  Path cache;
  std::size_t tunings = 0;
  std::size_t remembered = 0;
  std::size_t unsettled = 0;  // for want of time or quiet
  std::size_t faults = 0;     // candidates that were wrong or failed
};

// Cases that the client measures when it likes, as a benchmark library does.
struct Benchmarks {
  std::vector<Case> cases;
  std::function<Measurement(const Case&, const Effort&)> measure;
  std::function<DeviceStatus(Backend)> device;
};

}  // namespace triptych
