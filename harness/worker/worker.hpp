// Sets cases up and runs them in a child process, which owns the devices. A crash, a hang or a lost
// device is then an Error of the one call, and the next call starts a new process.
//
// That process reads the input files and writes the outputs itself, so no array passes through this
// one. Use a Worker only on the thread that created it.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <memory>
#include <stop_token>

#include "harness/measure/executor.hpp"
#include "harness/measure/statistics.hpp"

namespace triptych {

inline constexpr double kNoTimeout = std::numeric_limits<double>::infinity();

struct WorkerOptions {
  std::string program;  // whose main() hands the same algorithms to run_program()
  int device = 0;
  // Applies to each step that runs a variant's code: warm-up, set-up, one run, or tear-down.
  double timeout_seconds = kNoTimeout;
  std::stop_token stop;  // After a stop request, current and later calls throw `cancelled`.
};

// The limit for a kernel file's compiler, reference and energy, which may well take longer than it.
inline double generous_timeout(const WorkerOptions& options) {
  return std::max(60.0, 10 * options.timeout_seconds);
}

class CompilerPool;
class Connection;

class Worker final : public Executor {
 public:
  explicit Worker(WorkerOptions options);
  ~Worker() override;

  DeviceStatus device(Backend backend) override;
  std::map<std::string, double> measure_traits(Backend backend) override;
  void allow_direct_uploads(bool is_allowed) override;
  PosedProblem pose(const Case& subject) override;
  std::string fingerprint_input(const Case& subject, const std::string& input) override;
  void warm_up(const Case& subject) override;
  void compile_ahead(std::span<const Case> cases) override;
  void finish_compiling() override;
  void load(const Case& subject) override;
  void set_up(StandIn stand_in) override;
  Run run(RunKind kind) override;
  SetupRecord tear_down() override;
  void open_outputs(const Case& subject, const OutputFiles& files,
                    const DeliveryListener& listener) override;
  void commit_outputs() override;
  std::string explain(const Case& subject, const Path& folder) override;

  // The `startup` stage: how long a new process takes to get a working context.
  [[nodiscard]] Timing measure_startup(Backend backend) const;

 private:
  bool can_compile(const Case& subject);

  WorkerOptions options_;
  std::unique_ptr<Connection> connection_;
  std::unique_ptr<CompilerPool> compilers_;  // null until a kernel file needs one
  // A wrong kernel that runs in the worker's own memory may have harmed it, so it gets no next
  // case.
  bool case_runs_in_process_ = false;
  bool is_tainted_ = false;
  std::map<Backend, DeviceStatus> devices_;
  std::map<std::pair<const Algorithm*, Settings::Values>, PosedProblem> problems_;
};

}  // namespace triptych
