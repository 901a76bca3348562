#include "algorithms/common/parameter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

using Type = Parameter::Type;

double parse_within(const Parameter& parameter, const std::string& text) {
  const double number = parse_number(text);
  const bool whole = parameter.type == Type::integer || parameter.type == Type::extent;
  if (whole && number != std::floor(number)) {
    throw bad_input(fmt::format("'{}' is not a whole number", text));
  }
  if (number < parameter.range.low || number > parameter.range.high) {
    throw bad_input(fmt::format("{} is outside its range of {} to {}", text,
                                format_number(parameter.range.low),
                                format_number(parameter.range.high)));
  }
  return number;
}

std::vector<double> parse_sides(const Parameter& parameter, const std::string& text) {
  const std::vector<std::string> pieces = split(replace_all(to_lower(text), "×", "x"), 'x');
  const bool deep = parameter.takes_depth && pieces.size() == 3;
  const bool countable = pieces.size() == 1 || std::ssize(pieces) == parameter.dimensions || deep;
  if (!countable || contains(pieces, "")) {
    if (parameter.dimensions == 1) throw bad_input(fmt::format("'{}' should be one number", text));
    throw bad_input(fmt::format("'{}' should be one number, or {}{} joined by x", text,
                                parameter.dimensions, parameter.takes_depth ? " or 3" : ""));
  }
  std::vector<double> sides(deep ? 3 : parameter.dimensions);
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    sides[axis] = parse_within(parameter, trim(pieces[axis % pieces.size()]));
  }
  return sides;
}

std::string join_sides(const std::vector<double>& sides) {
  std::vector<std::string> pieces(sides.size());
  std::ranges::transform(sides, pieces.begin(), format_number);
  return join(pieces, "x");
}

// K, M, G and T are powers of 1024, with or without "B" or "iB" after them.
std::string parse_bytes(const std::string& text) {
  std::string digits = to_lower(text);
  if (digits.ends_with("ib")) digits.resize(digits.size() - 2);
  if (digits.ends_with('b')) digits.pop_back();

  int bits = 0;
  const std::size_t prefix = std::string_view("kmgt").find(digits.empty() ? ' ' : digits.back());
  if (prefix != std::string_view::npos) {
    bits = 10 * static_cast<int>(prefix + 1);
    digits.pop_back();
  }
  const double bytes = std::ldexp(to_number(trim(digits)).value_or(0), bits);
  if (bytes < 1 || bytes > 0x1p56) {
    throw bad_input(fmt::format("'{}' is not an amount of memory such as 512M or 2G", text));
  }
  return std::to_string(static_cast<std::int64_t>(bytes));
}

std::string parse_value(const Parameter& parameter, const std::string& text) {
  switch (parameter.type) {
    case Type::extent:
      return join_sides(parse_sides(parameter, text));
    case Type::sides:
      return format_sides(parse_sides(parameter, text));
    case Type::bytes:
      return parse_bytes(text);
    case Type::choice:
      if (contains(parameter.choices, text)) return text;
      if (contains(parameter.choices, to_lower(text))) return to_lower(text);
      throw bad_input(fmt::format("'{}' is not one of {}", text, join(parameter.choices, ", ")));
    case Type::toggle:
      if (to_lower(text) == "true" || to_lower(text) == "false") return to_lower(text);
      throw bad_input(fmt::format("'{}' is not true or false", text));
    default:
      return format_number(parse_within(parameter, text));
  }
}

}  // namespace

std::string Parameter::parse(const std::string& text) const {
  if (trim(text).empty()) throw bad_input("`" + name + "`: a value is missing");
  if (type == Type::file) return text;
  if (contains(words, to_lower(trim(text)))) return to_lower(trim(text));
  return within("`" + name + "`", [&] { return parse_value(*this, trim(text)); });
}

std::string to_string(Parameter::Type type) {
  constexpr std::array kNames{"integer", "number", "extent", "sides",
                              "choice",  "toggle", "bytes",  "file"};
  return kNames.at(static_cast<std::size_t>(type));
}

std::string format_sides(const std::vector<double>& sides) {
  const bool equal = std::ranges::count(sides, sides.front()) == std::ssize(sides);
  return equal ? format_number(sides.front()) : join_sides(sides);
}

const Parameter* find_parameter(const std::vector<Parameter>& parameters, const std::string& name) {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

std::vector<std::string> names_of(const std::vector<Parameter>& parameters) {
  std::vector<std::string> names(parameters.size());
  std::ranges::transform(parameters, names.begin(), &Parameter::name);
  return names;
}

Settings defaults_of(const std::vector<Parameter>& parameters) {
  Settings defaults;
  for (const Parameter& parameter : parameters) {
    if (parameter.fallback.empty()) continue;
    defaults.set(parameter.name, parameter.parse(parameter.fallback));
  }
  return defaults;
}

Settings parse_settings(const std::vector<Parameter>& parameters, const Settings& typed) {
  Settings parsed;
  for (const auto& [name, text] : typed.values()) {
    const Parameter* parameter = find_parameter(parameters, name);
    if (parameter == nullptr) {
      throw bad_input(fmt::format("there is no setting '{}'; choose from {}", name,
                                  join(names_of(parameters), ", ")));
    }
    parsed.set(name, parameter->parse(text));
  }
  return parsed;
}

}  // namespace triptych
