// The algorithms' declarations, from which the package's functions derive.
#include "harness/cases/case.hpp"
#include "harness/python/binding/binding.hpp"
#include "harness/runner/arrays/result_arrays.hpp"

namespace triptych::python {
namespace {

// The inputs that a problem is about, which a function takes by position: those that have synthetic
// substitutes, or else the first.
std::vector<std::string> main_inputs(const Algorithm& algorithm) {
  std::vector<std::string> names;
  for (const Parameter& parameter : algorithm.parameters) {
    const auto input = std::ranges::find(algorithm.inputs, parameter.name, &InputSpec::name);
    if (input != algorithm.inputs.end() && !input->synthesized_from.empty())
      names.push_back(input->name);
  }
  if (names.empty() && !algorithm.inputs.empty()) names.push_back(algorithm.inputs.front().name);
  return names;
}

// Whether each input is a table, by name.
std::map<std::string, bool> kinds_of_inputs(const Algorithm& algorithm) {
  std::map<std::string, bool> kinds;
  for (const InputSpec& input : algorithm.inputs)
    kinds[input.name] = input.kind == InputSpec::Kind::table;
  return kinds;
}

// Only the conditions that are not about measuring.
std::vector<Parameter> solving_parameters(const Algorithm& algorithm) {
  std::vector<Parameter> parameters = algorithm.parameters;
  std::ranges::move(knob_parameters(algorithm), std::back_inserter(parameters));
  parameters.push_back(*find_parameter(condition_parameters(), "memory-limit"));
  return parameters;
}

std::map<std::string, std::string> help_of_pictures(const Algorithm& algorithm) {
  std::map<std::string, std::string> help;
  for (const PictureSpec& picture : algorithm.pictures) help[picture.name] = picture.help;
  return help;
}

std::vector<std::pair<std::string, std::string>> variants_of(const Algorithm& algorithm) {
  std::vector<std::pair<std::string, std::string>> variants;
  for (const Variant& variant : algorithm.variants)
    variants.emplace_back(to_string(variant.backend), variant.name);
  return variants;
}

}  // namespace

void bind_declarations(nb::module_& module) {
  nb::class_<Parameter>(module, "Parameter")
      .def_ro("name", &Parameter::name)
      .def_prop_ro("type", [](const Parameter& self) { return to_string(self.type); })
      .def_prop_ro("help", [](const Parameter& self) { return with_keywords(self.help); })
      .def_ro("unit", &Parameter::unit)
      .def_ro("default", &Parameter::fallback)
      .def_ro("choices", &Parameter::choices)
      .def_ro("words", &Parameter::words);

  nb::class_<Algorithm>(module, "Algorithm")
      .def_ro("name", &Algorithm::name)
      .def_ro("summary", &Algorithm::summary)
      .def_ro("history", &Algorithm::history)
      .def_prop_ro("parameters", &solving_parameters, nb::rv_policy::move)
      .def_prop_ro("is_table", &kinds_of_inputs)
      .def_prop_ro("main_inputs", &main_inputs)
      .def_prop_ro("results", &result_names)
      .def_prop_ro("pictures", &help_of_pictures)
      .def_prop_ro("columns", [](const Algorithm& self) { return self.table.columns; })
      .def_prop_ro("variants", &variants_of)
      .def_prop_ro("benchmark", [](const Algorithm& self) { return self.benchmark.values(); });

  module.def("algorithms", [] { return catalogue(); });
}

}  // namespace triptych::python
