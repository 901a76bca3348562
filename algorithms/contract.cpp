#include "algorithms/contract.hpp"

#include <array>

#include "algorithms/algorithm.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

std::string as_literal(double value, bool is_whole) {
  const std::string text = format_number(value);
  return is_whole || text.find_first_of(".e") != std::string::npos ? text : text + ".0";
}

void add_side_macros(const Parameter& parameter, const Settings& settings, Settings& macros) {
  constexpr std::array kSuffixes{"_X", "_Y", "_Z"};
  const std::vector<double> sides = settings.sides(parameter.name, parameter.dimensions);
  const bool is_whole = parameter.type == Parameter::Type::extent;
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    macros.set(macro_name(parameter.name) + kSuffixes.at(axis), as_literal(sides[axis], is_whole));
  }
}

void add_choice_macros(const Parameter& parameter, const std::string& chosen, Settings& macros) {
  for (std::size_t index = 0; index < parameter.choices.size(); ++index) {
    const std::string& choice = parameter.choices[index];
    macros.set(macro_name(parameter.name + "-" + choice), std::to_string(index));
    if (choice == chosen) macros.set(macro_name(parameter.name), std::to_string(index));
  }
}

void add_macros(const Parameter& parameter, const Settings& settings, Settings& macros) {
  const std::string& name = parameter.name;
  if (parameter.type == Parameter::Type::extent || parameter.type == Parameter::Type::sides) {
    add_side_macros(parameter, settings, macros);
  } else if (parameter.type == Parameter::Type::choice) {
    add_choice_macros(parameter, settings.text(name), macros);
  } else if (parameter.type == Parameter::Type::toggle) {
    macros.set(macro_name(name), settings.is_on(name) ? "1" : "0");
  } else if (parameter.type != Parameter::Type::file) {
    macros.set(macro_name(name),
               as_literal(settings.number(name), parameter.type != Parameter::Type::number));
  }
}

}  // namespace

std::string macro_name(const std::string& setting) {
  return replace_all(to_upper(setting), "-", "_");
}

Settings macros_of(const std::vector<Parameter>& parameters, const Settings& settings) {
  Settings macros;
  for (const Parameter& parameter : parameters) {
    if (!settings.has(parameter.name) || parameter.name == seed_parameter().name) continue;
    if (!contains(parameter.words, settings.text(parameter.name)))
      add_macros(parameter, settings, macros);
  }
  return macros;
}

std::vector<std::string> macro_names(const std::vector<Parameter>& parameters) {
  Settings any_values;
  for (const Parameter& parameter : parameters) {
    any_values.set(parameter.name, parameter.choices.empty() ? "1" : parameter.choices.front());
  }
  const Settings macros = macros_of(parameters, any_values);
  std::vector<std::string> names;
  for (const auto& [name, value] : macros.values()) names.push_back(name);
  return names;
}

}  // namespace triptych
