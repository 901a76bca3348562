// The state shared during one request: its scope, its worker, and the client's listener.
#pragma once

#include <set>

#include "harness/cases/axes.hpp"
#include "harness/results/manifest.hpp"
#include "harness/runner/runner.hpp"
#include "harness/runner/selection.hpp"

namespace triptych {

class Session : public Interface {
 public:
  // Throws if the scope names something that does not exist or cannot run. With a `machine`,
  // cases are chosen without a worker.
  Session(const std::vector<Algorithm>& algorithms, RunnerOptions options, Scope scope,
          Rivals rivals = Rivals::included, Machine* machine = nullptr);

  [[nodiscard]] const std::vector<Algorithm>& all_algorithms() const { return algorithms_; }
  // The algorithm that the scope names, or else all.
  [[nodiscard]] const std::vector<const Algorithm*>& algorithms() const { return chosen_; }
  // Throws `bad_input` if the scope names none.
  [[nodiscard]] const Algorithm& algorithm() const;
  [[nodiscard]] const Scope& scope() const { return scope_; }
  [[nodiscard]] const Selection& selection() const { return selection_; }
  Worker& worker() { return worker_; }
  Machine& machine() { return machine_; }

  // The scope's settings that apply to `algorithm`, parsed.
  [[nodiscard]] Settings parsed_settings(const Algorithm& algorithm) const;
  // An axis for each of `parameters` that the scope gives values for.
  [[nodiscard]] std::vector<Axis> listed_axes(const std::vector<Parameter>& parameters) const;

  // Poses the case's problem, and passes on its warnings.
  PosedProblem pose(const Case& subject);
  // The manifest of a run that starts now.
  Manifest describe_run(const std::string& command);

  void tell(const Event& event) const;
  void remark(const std::string& text) const { tell(events::Remark{text}); }
  // Repeated warnings are dropped.
  void warn(const std::string& text);
  // Reports selected backends that cannot run, knobs that have no effect, and devices whose times
  // may mislead.
  void explain_selection();
  // Reports a software renderer, or a GPU whose power is capped.
  void explain_device(Backend backend);

  // Saves what the scope's `explain` asks for, if the measurement is of a wrong result.
  void explain_result(const Case& subject, const Measurement& measurement);

 private:
  const std::vector<Algorithm>& algorithms_;
  RunnerOptions options_;
  Scope scope_;
  std::vector<const Algorithm*> chosen_;
  Worker worker_;
  Machine& machine_;
  Selection selection_;
  std::set<std::string> warned_;
  std::set<std::string> explained_;
};

}  // namespace triptych
