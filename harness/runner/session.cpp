#include "harness/runner/session.hpp"

#include <fmt/format.h>

#include "backends/support/text.hpp"
#include "harness/measure/measure.hpp"
#include "harness/report/sections/machine.hpp"
#include "harness/results/provenance.hpp"

namespace triptych {
namespace {

std::vector<const Algorithm*> choose_algorithms(const std::vector<Algorithm>& algorithms,
                                                const Scope& scope) {
  if (!scope.algorithm.empty()) return {&find_algorithm(algorithms, scope.algorithm)};
  std::vector<const Algorithm*> all;
  for (const Algorithm& algorithm : algorithms) all.push_back(&algorithm);
  return all;
}

void require_known_settings(const Settings& settings,
                            const std::vector<const Algorithm*>& algorithms) {
  std::vector<std::string> known{seed_parameter().name};
  for (const Algorithm* algorithm : algorithms) {
    for (const Parameter& parameter : case_parameters(*algorithm)) add_once(known, parameter.name);
  }
  for (const auto& [name, text] : settings.values()) {
    if (contains(known, name)) continue;
    throw bad_input(
        fmt::format("there is no setting '{}'; choose from {}", name, join(known, ", ")));
  }
}

}  // namespace

Session::Session(const std::vector<Algorithm>& algorithms, RunnerOptions options, Scope scope,
                 Rivals rivals, Machine* machine)
    : algorithms_(algorithms),
      options_(std::move(options)),
      scope_(std::move(scope)),
      chosen_(choose_algorithms(algorithms, scope_)),
      worker_({options_.worker_program, scope_.device, scope_.timeout_seconds, options_.stop}),
      machine_(machine != nullptr ? *machine : worker_),
      selection_(scope_, chosen_, machine_, rivals) {
  require_known_settings(scope_.settings, chosen_);
  if (scope_.explain) make_folder(*scope_.explain);
}

const Algorithm& Session::algorithm() const {
  if (scope_.algorithm.empty()) throw bad_input("this request needs an algorithm");
  return *chosen_.front();
}

Settings Session::parsed_settings(const Algorithm& algorithm) const {
  const std::vector<Parameter> parameters = case_parameters(algorithm);
  return parse_settings(parameters, scope_.settings.only(names_of(parameters)));
}

std::vector<Axis> Session::listed_axes(const std::vector<Parameter>& parameters) const {
  std::vector<Axis> axes;
  for (const Parameter& parameter : parameters) {
    if (!scope_.settings.has(parameter.name)) continue;
    axes.push_back({parameter.name, parse_list(parameter, scope_.settings.text(parameter.name))});
  }
  return axes;
}

PosedProblem Session::pose(const Case& subject) {
  PosedProblem problem = worker_.pose(subject);
  for (const std::string& warning : problem.warnings) warn(warning);
  return problem;
}

Manifest Session::describe_run(const std::string& command) {
  return describe_this_run(worker_, options_.worker_program, command);
}

void Session::tell(const Event& event) const {
  if (options_.listener) options_.listener(event);
}

void Session::warn(const std::string& text) {
  if (warned_.insert(text).second) tell(events::Warning{text});
}

void Session::explain_selection() {
  for (const std::string& knob : selection_.idle_knobs()) {
    warn(fmt::format("no variant that will run has a `{}`", knob));
  }
  for (const Backend backend : kBackends) {
    if (!selection_.wants(backend)) continue;
    if (worker_.has(backend)) {
      explain_device(backend);
    } else {
      remark(fmt::format("Skipping {}: {}.", to_string(backend), worker_.device(backend).why_not));
    }
  }
}

void Session::explain_device(Backend backend) {
  const DeviceInfo info = worker_.info(backend);
  if (info.software) {
    remark(fmt::format("gl runs on a software renderer, {}, so its times say nothing about a GPU.",
                       info.name));
  }
  if (const GpuLimits limits = worker_.device(backend).limits; limits.is_capped()) {
    warn(fmt::format("the power of {}'s {} is {}, which slows long kernels", to_string(backend),
                     info.name, describe_power_limit(limits)));
  }
}

void Session::explain_result(const Case& subject, const Measurement& measurement) {
  const std::string name =
      replace_all(subject.algorithm->name + " " + label_of(*subject.variant), " ", "-");
  if (!scope_.explain || measurement.status != Status::wrong || !explained_.insert(name).second)
    return;
  const Path folder = *scope_.explain / name;
  const auto fault = catch_fault([&] { remark(worker_.explain(subject, folder)); });
  if (fault) warn(fmt::format("{} could not be explained: {}", describe(subject), fault->note));
}

}  // namespace triptych
