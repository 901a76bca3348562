// What a runner can be asked to do, and what it gives back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/measure/measurement.hpp"
#include "harness/measure/sampling/effort.hpp"
#include "harness/report/report.hpp"
#include "harness/tables/csv.hpp"
#include "harness/tune/screener.hpp"
#include "harness/worker/worker.hpp"

namespace triptych {

// The cases that a request is about, and where they run.
struct Scope {
  std::string algorithm;  // empty for all
  // Parameters, knobs and conditions, as a user would type them. Where several cases are measured,
  // each may be a list: "8,16" or "8:64:8".
  Settings settings;
  std::vector<Backend> backends;      // empty for all that can run here
  std::vector<std::string> variants;  // empty for all; see also Rivals
  int device = 0;                     // the GPU
  bool device_is_named = false;       // If set, it is an error that no backend has the device.
  double timeout_seconds = kNoTimeout;
  std::optional<Path> explain;  // gets a folder for the first wrong result of each variant
};

// See Effort.
struct Sampling {
  std::optional<double> budget_seconds;  // the default depends on the request
  int samples = 0;

  [[nodiscard]] Effort effort(double usual_budget_seconds) const {
    return {.budget_seconds = budget_seconds.value_or(usual_budget_seconds), .samples = samples};
  }
};

struct Storage {
  std::optional<Path> out;  // the run's folder, new or to resume
  Shard shard;
  std::string command;  // the command line, which is recorded in the run
};

// Names at most one backend and one variant. The default backend is the fastest that supports the
// problem.
struct RunRequest {
  Scope scope;
  Sampling sampling;
  OutputFiles files;        // written only if the result is right
  bool is_untuned = false;  // use the default knobs, ignoring any tuning
};

struct RunResult {
  Case subject;
  Settings settings;  // the problem's, with defaults and derived values
  Measurement measurement;
  CsvTable rows;
  std::vector<float> history;
};

// Sweeps and studies default to a folder under runs/, which a repeated request resumes.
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
  std::vector<std::string> studies;  // names or paths; empty for all built-in studies
  std::string scale = "quick";       // or "full"
  // Spare time is spent on claims that are still undecided.
  std::optional<double> time_limit_seconds;
  bool is_exact = false;  // No case is shortened and scaled.
};

struct CampaignResult {
  Path folder;
  // One for each study, or for the sweep, with this request's rows. After a dry run, the rows are
  // the identities of the `pending` cases.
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
  Objective objective = Objective::time;
  std::optional<Path> header;  // gets the winner as #define lines, if there is just one tuning
};

struct TuneResult {
  std::map<const Algorithm*, CsvTable> winners;
  std::map<const Algorithm*, CsvTable> candidates;  // the rows of all that were tried
  std::optional<Report> report;
  Path cache;
  std::size_t tunings = 0;
  std::size_t remembered = 0;
  std::size_t unsettled = 0;  // because time ran out or the machine was noisy
  std::size_t faults = 0;     // candidates that were wrong or failed
};

// Cases that the client measures on its own schedule, as a benchmark library does.
struct Benchmarks {
  std::vector<Case> cases;
  std::function<Measurement(const Case&, const Effort&)> measure;
  std::function<DeviceStatus(Backend)> device;
};

}  // namespace triptych
