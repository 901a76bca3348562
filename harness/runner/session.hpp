// What the work on one request shares: its scope, its worker, and the client's listener.
#pragma once

#include <set>

#include "harness/cases/axes.hpp"
#include "harness/results/manifest.hpp"
#include "harness/runner/runner.hpp"
#include "harness/runner/selection.hpp"

namespace triptych {

class Session : public Interface {
 public:
  // Throws if the scope names what there is not, or what cannot run.
  Session(const std::vector<Algorithm>& algorithms, RunnerOptions options, Scope scope);

  [[nodiscard]] const std::vector<Algorithm>& all_algorithms() const { return algorithms_; }
  // The one that the scope names, or else all.
  [[nodiscard]] const std::vector<const Algorithm*>& algorithms() const { return chosen_; }
  // Throws `bad_input` if the scope names none.
  [[nodiscard]] const Algorithm& algorithm() const;
  [[nodiscard]] const Scope& scope() const { return scope_; }
  [[nodiscard]] const Selection& selection() const { return selection_; }
  Worker& worker() { return worker_; }

  // Those of the scope's settings that `algorithm` has, parsed.
  [[nodiscard]] Settings parsed_settings(const Algorithm& algorithm) const;
  // The scope's lists for those of `parameters` that it has.
  [[nodiscard]] std::vector<Axis> listed_axes(const std::vector<Parameter>& parameters) const;

  // Also warns of what is amiss with the problem.
  PosedProblem pose(const Case& subject);
  // For a run that starts now.
  Manifest describe_run(const std::string& command);

  void tell(const Event& event) const;
  void remark(const std::string& text) const { tell(events::Remark{text}); }
  // No warning comes twice.
  void warn(const std::string& text);
  // Tells which backends are wanted and cannot run, which knobs turn nothing, and what would
  // mislead about the devices.
  void explain_selection();
  // Tells if it is a software renderer, or a GPU with its power capped.
  void explain_device(Backend backend);

 private:
  const std::vector<Algorithm>& algorithms_;
  RunnerOptions options_;
  Scope scope_;
  std::vector<const Algorithm*> chosen_;
  Worker worker_;
  Selection selection_;
  std::set<std::string> warned_;
};

}  // namespace triptych
