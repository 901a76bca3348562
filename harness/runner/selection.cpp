#include "harness/runner/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "backends/error.hpp"
#include "backends/support/text.hpp"
#include "harness/cli/console.hpp"
#include "harness/report/sections/machine.hpp"
#include "harness/runner/tuned_knobs.hpp"

namespace triptych {
namespace {

std::vector<std::string> listed(const Request& request, const std::string& flag) {
  if (!request.has(flag)) return {};
  std::vector<std::string> names = split(to_lower(request.flags.text(flag)), ',');
  std::ranges::transform(names, names.begin(), trim);
  return names;
}

}  // namespace

Selection::Selection(const Request& request, const std::vector<const Algorithm*>& algorithms,
                     DevicePool& devices)
    : devices_(devices), variants_(listed(request, "variant")) {
  for (const std::string& name : listed(request, "backend")) {
    backends_.push_back(parse_backend(name));
  }
  for (const Backend backend : backends_) devices.get(backend);

  const auto is_usable = [&](Backend backend) { return wants(backend) && devices.has(backend); };
  const bool named = request.has("device") && devices.index() != 0;
  if (named && !is_usable(Backend::cuda) && !is_usable(Backend::gl)) {
    throw bad_input(fmt::format("no backend in use has a --device {}; see `triptych devices`",
                                devices.index()));
  }
  require_named_variants(algorithms);
  find_idle_knobs(request.settings, algorithms);
}

bool Selection::wants(Backend backend) const {
  return backends_.empty() || contains(backends_, backend);
}

bool Selection::wants(const Variant& variant) const {
  return wants(variant.backend) && (variants_.empty() || contains(variants_, variant.name));
}

bool Selection::includes(const Variant& variant) const {
  return wants(variant) && devices_.has(variant.backend);
}

void Selection::explain() const {
  for (const std::string& knob : idle_knobs_) warn("no variant that will run has a --" + knob);
  for (const Backend backend : kBackends) {
    if (!wants(backend)) continue;
    if (devices_.has(backend)) {
      explain_device(devices_.get(backend));
    } else {
      say(fmt::format("Skipping {}: {}.", to_string(backend), devices_.why_not(backend)));
    }
  }
}

void Selection::find_idle_knobs(const Settings& settings,
                                const std::vector<const Algorithm*>& algorithms) {
  std::vector<std::string> used;
  for (const Algorithm* algorithm : algorithms) {
    for (const Variant& variant : algorithm->variants) {
      const Settings given = settings.only(names_of(parameters_of(variant.knobs)));
      for (const auto& [knob, value] : given.values()) {
        if (value != kTuned) add_once(includes(variant) ? used : idle_knobs_, knob);
      }
    }
  }
  std::erase_if(idle_knobs_, [&](const std::string& knob) { return contains(used, knob); });
}

void Selection::require_named_variants(const std::vector<const Algorithm*>& algorithms) const {
  std::vector<const Variant*> all;
  std::vector<std::string> names;
  for (const Algorithm* algorithm : algorithms) {
    for (const Variant& variant : algorithm->variants) {
      all.push_back(&variant);
      if (wants(variant.backend)) add_once(names, variant.name);
    }
  }
  for (const std::string& name : variants_) {
    if (!contains(names, name)) {
      throw bad_input(fmt::format("there is no variant '{}' {}; choose from {}", name,
                                  backends_.empty() ? "in this build" : "on that --backend",
                                  join(names, ", ")));
    }
    std::vector<const Variant*> named = all;
    std::erase_if(named, [&](const Variant* v) { return v->name != name || !wants(*v); });
    if (std::ranges::none_of(named, [&](const Variant* variant) { return includes(*variant); })) {
      within("--variant " + name, [&] { devices_.get(named.front()->backend); });
    }
  }
}

void explain_device(Device& device) {
  const DeviceInfo& info = device.info();
  if (info.software) {
    say(fmt::format("gl runs on a software renderer, {}, so its times say nothing about a GPU.",
                    info.name));
  }
  if (const GpuLimits limits = device.read_limits(); limits.is_capped()) {
    warn(fmt::format("the power of {}'s {} is {}, which slows long kernels",
                     to_string(info.backend), info.name, describe_power_limit(limits)));
  }
}

std::vector<Axis> listed_axes(const Request& request, const std::vector<Parameter>& parameters) {
  std::vector<Axis> axes;
  for (const Parameter& parameter : parameters) {
    if (!request.settings.has(parameter.name)) continue;
    axes.push_back({parameter.name, parse_list(parameter, request.settings.text(parameter.name))});
  }
  return axes;
}

std::vector<Case> sweep_cases(const Request& request, const Algorithm& algorithm,
                              const Selection& selection, Measurer& measurer,
                              const Settings& base) {
  Recall recall(measurer);
  std::vector<Case> cases;
  std::set<std::string> seen;  // A knob that a variant lacks makes no further case.
  for (const Settings& settings : combinations(listed_axes(request, case_parameters(algorithm)))) {
    for (const Variant& variant : algorithm.variants) {
      if (!selection.includes(variant)) continue;
      const Case subject = recall.as_asked(algorithm, variant, base.with(settings));
      if (seen.insert(describe(subject)).second) cases.push_back(subject);
    }
  }
  return cases;
}

std::vector<Case> benchmark_cases(const Request& request, const Selection& selection,
                                  Measurer& measurer) {
  std::vector<Case> cases;
  for (const Algorithm* algorithm : request.chosen_algorithms()) {
    Settings own = request.settings.only(names_of(algorithm->parameters));
    own.erase("seed");
    const Settings base = own.values().empty()
                              ? parse_settings(algorithm->parameters, algorithm->benchmark)
                              : Settings{};
    std::ranges::move(sweep_cases(request, *algorithm, selection, measurer, base),
                      std::back_inserter(cases));
  }
  return cases;
}

Settings parsed_settings(const Request& request, const Algorithm& algorithm) {
  const std::vector<Parameter> parameters = case_parameters(algorithm);
  return parse_settings(parameters, request.settings.only(names_of(parameters)));
}

}  // namespace triptych
