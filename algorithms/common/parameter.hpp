// The declaration of a setting. Its flag, help, sweep axis and CSV column all derive from this.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "algorithms/common/settings.hpp"

namespace triptych {

struct Parameter {
  enum class Type : std::uint8_t {
    integer,
    number,
    extent,  // whole numbers, x first: "1024x768", or "512" for all sides
    sides,   // as `extent`, but not only whole numbers
    choice,
    toggle,  // "true" or "false"; its flag alone means true
    bytes,   // "2G", "512M"
    file,
  };

  // Inclusive. It applies to each side of an extent.
  struct Range {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
  };

  std::string name;  // the flag, without its dashes
  Type type = Type::number;
  std::string help;
  std::string unit;
  std::string fallback;  // the default; empty where there is none, or where it is derived
  Range range;
  int dimensions = 1;
  bool takes_depth = false;  // with two dimensions: whether a third may follow
  std::vector<std::string> choices;
  std::vector<std::string> words;  // keywords accepted besides values of its type
  bool cost_is_linear = false;     // Time is linear in this count, so studies may extrapolate.
  int shortest_sample = 3;         // the smallest count to extrapolate from

  // Returns the canonical spelling of the value in `text`. Throws `bad_input`, naming the setting.
  [[nodiscard]] std::string parse(const std::string& text) const;
};

std::string to_string(Parameter::Type type);

// "0.5" where all sides are equal, or else "2.7x2.7x5".
std::string format_sides(const std::vector<double>& sides);

// Null if there is none of that name.
const Parameter* find_parameter(const std::vector<Parameter>& parameters, const std::string& name);
std::vector<std::string> names_of(const std::vector<Parameter>& parameters);
Settings defaults_of(const std::vector<Parameter>& parameters);
// Parses every value. Throws `bad_input` for a name that is not among the parameters.
Settings parse_settings(const std::vector<Parameter>& parameters, const Settings& typed);

}  // namespace triptych
