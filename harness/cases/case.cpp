#include "harness/cases/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

Settings resolve(const std::vector<Parameter>& parameters, const Settings& settings) {
  return defaults_of(parameters).with(settings.only(names_of(parameters)));
}

}  // namespace

std::vector<Parameter> condition_parameters() {
  return {{.name = "cache",
           .type = Parameter::Type::choice,
           .help = "Whether the device's caches are emptied before it computes",
           .fallback = "warm",
           .choices = {"warm", "cold"}},
          {.name = "memory-limit",
           .type = Parameter::Type::bytes,
           .help = "The most memory to take on the device, such as 2G"},
          {.name = "host-memory",
           .type = Parameter::Type::choice,
           .help = "Whether CUDA's inputs and outputs are page-locked; either keeps raw counts on "
                   "the host [pinned]",
           .choices = {"pinned", "ordinary"}},
          {.name = "rate",
           .help = "Cuts the iterations or other count to the most that run so many times a second",
           .range = {1e-3, 1e6}}};
}

std::vector<Parameter> knob_parameters(const Algorithm& algorithm) {
  std::vector<Parameter> parameters;
  for (const Variant& variant : algorithm.variants) {
    for (const Knob& knob : variant.knobs) {
      if (find_parameter(parameters, knob.parameter.name) != nullptr) continue;
      parameters.emplace_back(knob.parameter).words = {kTuned};
    }
  }
  return parameters;
}

std::vector<Parameter> case_parameters(const Algorithm& algorithm) {
  std::vector<Parameter> parameters = algorithm.parameters;
  std::ranges::move(knob_parameters(algorithm), std::back_inserter(parameters));
  std::ranges::move(condition_parameters(), std::back_inserter(parameters));
  return parameters;
}

std::vector<Parameter> size_parameters(const Algorithm& algorithm) {
  using Type = Parameter::Type;
  std::vector<Parameter> parameters = algorithm.parameters;
  std::erase_if(parameters, [](const Parameter& parameter) {
    const bool discrete =
        contains(std::array{Type::extent, Type::integer, Type::choice}, parameter.type);
    return !discrete || parameter.cost_is_linear || parameter.name == seed_parameter().name;
  });
  return parameters;
}

std::vector<Parameter> tuning_parameters(const Algorithm& algorithm,
                                         const std::vector<Knob>& knobs) {
  std::vector<std::string> names = names_of(size_parameters(algorithm));
  for (const Knob& knob : knobs) std::ranges::copy(knob.depends_on, std::back_inserter(names));
  std::vector<Parameter> parameters = algorithm.parameters;
  std::erase_if(parameters, [&](const Parameter& each) { return !contains(names, each.name); });
  return parameters;
}

std::string linear_axis_of(const Algorithm& algorithm, const Settings& resolved) {
  const auto axis = std::ranges::find(algorithm.parameters, true, &Parameter::cost_is_linear);
  return axis != algorithm.parameters.end() && resolved.has(axis->name) ? axis->name : "";
}

Case with_length(Case subject, const std::string& axis, std::int64_t length) {
  subject.problem.set(axis, std::to_string(length));
  return subject;
}

std::string column_of(const std::string& setting) {
  return replace_all(setting, "-", "_");
}

std::string setting_of(const std::string& column) {
  return replace_all(column, "_", "-");
}

void require_value(const std::string& knob, const std::string& text) {
  if (text != kTuned) return;
  throw bad_input(fmt::format("`{}=tuned` is for run, sweep, reproduce and bench", knob));
}

Case make_case(const Algorithm& algorithm, const Variant& variant, const Settings& settings) {
  for (const std::string& knob : names_of(parameters_of(variant.knobs))) {
    if (settings.has(knob)) require_value(knob, settings.text(knob));
  }
  return {.algorithm = &algorithm,
          .variant = &variant,
          .problem = settings.only(names_of(algorithm.parameters)),
          .knobs = resolve(parameters_of(variant.knobs), settings),
          .conditions = resolve(condition_parameters(), settings)};
}

const Algorithm& find_algorithm(const std::vector<Algorithm>& algorithms, const std::string& name) {
  std::vector<std::string> names;
  for (const Algorithm& algorithm : algorithms) {
    if (algorithm.name == name) return algorithm;
    names.push_back(algorithm.name);
  }
  throw bad_input(
      fmt::format("there is no algorithm '{}'; choose from {}", name, join(names, ", ")));
}

const Variant* find_variant(const Algorithm& algorithm, Backend backend, const std::string& name) {
  for (const Variant& variant : algorithm.variants) {
    if (variant.backend == backend && variant.name == name) return &variant;
  }
  return nullptr;
}

std::vector<std::string> figures_of(const Algorithm& algorithm) {
  std::vector<std::string> figures = algorithm.quality_figures;
  figures.emplace_back(kFitted);
  return figures;
}

std::string label_of(const Variant& variant) {
  return to_string(variant.backend) + " " + variant.name;
}

std::string implementation_of(const Case& subject) {
  const Settings threads = subject.knobs.only({"threads"});
  return join({subject.algorithm->name, label_of(*subject.variant), to_string(threads)}, " ");
}

std::string describe(const Case& subject) {
  Settings conditions = subject.conditions;
  if (conditions.text("cache") == "warm") conditions.erase("cache");
  return join({subject.algorithm->name, label_of(*subject.variant), to_string(subject.problem),
               to_string(subject.knobs), to_string(conditions)},
              " ");
}

}  // namespace triptych
