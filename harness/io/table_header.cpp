#include "harness/io/table_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "algorithms/text.hpp"
#include "backends/error.hpp"
#include "harness/io/table_text.hpp"

namespace triptych {
namespace {

struct Name {
  std::string word;
  std::string unit;  // all that follows the word
};

Name parse_name(std::string field) {
  constexpr std::array kIdle{"trap", "view",     "pos",   "position", "coord", "coordinate",
                             "rel",  "relative", "level", "value",    "in"};
  for (const char* micro : {"µ", "μ", "\xb5"}) field = replace_all(field, micro, "u");
  std::ranges::replace_if(
      field, [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
  std::vector<std::string> words = split_words(to_lower(field));
  std::erase_if(words, [&](const std::string& word) { return contains(kIdle, word); });
  if (words.empty()) return {};
  return {words.front(), join({words.begin() + 1, words.end()}, "")};
}

std::optional<double> worth_of(const std::string& unit, const ColumnSpec& column) {
  constexpr std::array kNeutral{"w",       "mw",    "uw",     "au", "arb", "arbunits",
                                "percent", "index", "number", "no", "id",  "8bit"};
  if (unit.empty() || (column.units.empty() && contains(kNeutral, unit))) return 1;
  for (const auto& [name, worth] : column.units) {
    if (unit == name || (name.size() > 2 && unit == name + "s")) return worth;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> header_fields(const std::string& line) {
  const std::string text = line.substr(std::min(line.find_first_not_of("#% "), line.size()));
  for (const char separator : {';', '\t', ','}) {
    if (contains(text, separator)) return fields_of(text, separator);
  }
  std::vector<std::string> fields;
  for (const std::string& word : fields_of(text, ' ')) {
    const bool has_digit = word.find_first_of("0123456789") != std::string::npos;
    if (!fields.empty() && !has_digit && contains(std::string_view("([/"), word.front())) {
      fields.back() += " " + word;
    } else {
      fields.push_back(word);
    }
  }
  return fields;
}

// What follows the name is a unit if it stands in brackets or is known as one, and so `x error` is
// another column.
bool names(const std::string& field, const ColumnSpec& column) {
  const Name name = parse_name(field);
  const bool in_brackets = parse_name(field.substr(0, field.find_first_of("([/"))).unit.empty();
  return contains(column.names, name.word) && (in_brackets || worth_of(name.unit, column));
}

bool starts_with_name(const std::string& field, const ColumnSpec& column) {
  return contains(column.names, parse_name(field).word);
}

bool has_unit(const std::string& field) {
  return !parse_name(field).unit.empty();
}

double scale_of(const std::string& field, const ColumnSpec& column) {
  if (const auto worth = worth_of(parse_name(field).unit, column)) return *worth;
  std::vector<std::string> units;
  for (const auto& [name, worth] : column.units) units.push_back(name);
  throw bad_input(
      fmt::format("the unit of '{}' must be {}", field,
                  units.empty() ? "a linear one, or left out" : "one of " + join(units, ", ")));
}

}  // namespace triptych
