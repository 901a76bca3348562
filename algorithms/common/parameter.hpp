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
    sides,   // the same, of any numbers
    choice,
    toggle,  // "true" or "false"; its flag alone means true
    bytes,   // "2G", "512M"
    file,
  };

  // Both ends belong to it, and it holds for every side.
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
  bool takes_depth = false;  // of two dimensions: whether a third may follow
  std::vector<std::string> choices;
  std::vector<std::string> words;  // that it takes besides values of its type
  bool cost_is_linear = false;     // of a count that a study may extrapolate along
  int shortest_sample = 3;         // of such a count, that stands for any

  // The one spelling of the value that `text` means. Throws `bad_input`, naming the flag.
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
