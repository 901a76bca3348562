#include "harness/tables/table_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "backends/error.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

// Nothing if the field names another column. What follows the name is a unit if it stands in
// brackets or is known as one, and so `x error` is another column.
std::optional<std::string> unit_in(const std::string& field, const ColumnSpec& column) {
  const Fields words = name_words(field, column.item);
  const auto outside_brackets =
      std::ssize(name_words(field.substr(0, field.find_first_of("([/")), column.item));
  for (int length = 1; length <= std::min<std::int64_t>(outside_brackets, 2); ++length) {
    if (!contains(column.names, join({words.begin(), words.begin() + length}, ""))) continue;
    std::string unit = join({words.begin() + length, words.end()}, "");
    if (length == outside_brackets || scale_of(unit, column)) return unit;
  }
  return std::nullopt;
}

// Two letters swapped, or one too many or too few, or a unit that the column does not have.
bool seems_meant_for(const std::string& field, const ColumnSpec& column) {
  const std::string& name = column.names.front();
  const Fields words = name_words(field, column.item);
  if (words.size() == 2 && words[0] == name)
    return contains(std::array{"px", "pixel", "pixels", "cm", "db", "dbm"}, words[1]);
  if (words.size() != 1 || name.size() < 4) return false;
  auto [shorter, longer] =
      words[0].size() < name.size() ? std::pair(words[0], name) : std::pair(name, words[0]);
  if (std::ranges::is_permutation(shorter, longer)) return true;
  longer.erase(std::ranges::mismatch(shorter, longer).in2 - longer.begin(), 1);
  return shorter == longer;
}

std::optional<NamedColumn> pick_column(const Fields& names, const ColumnSpec& column) {
  const std::string& name = column.names.front();
  std::optional<NamedColumn> picked;
  for (std::size_t place = 0; place < names.size(); ++place) {
    const std::optional<std::string> unit = unit_in(names[place], column);
    if (!unit) continue;
    if (picked) {
      throw bad_input(fmt::format("both '{}' and '{}' name the column {}", names[picked->place],
                                  names[place], name));
    }
    const std::optional<double> scale = scale_of(*unit, column);
    if (!scale) {
      Fields known;
      for (const auto& [each, worth] : column.units) known.push_back(each);
      const std::string choice = known.empty() ? "a linear one" : "one of " + join(known, ", ");
      throw bad_input(fmt::format("the unit of '{}' must be {}", names[place], choice));
    }
    picked = {name, place, *unit, *scale};
  }
  for (const std::string& other : names) {
    if (picked || !seems_meant_for(other, column)) continue;
    throw bad_input(fmt::format("'{}' may be meant for {}; name it so, or remove it", other, name));
  }
  return picked;
}

}  // namespace

TableHeader::TableHeader(const Line& line) : line_number(line.number) {
  std::string text = trim(line.text).empty() ? line.comment : line.text;
  text.erase(0, text.find_first_not_of("#% "));
  for (const char candidate : {',', '\t', ';'}) {
    if (fields_of(text + candidate + "end", candidate).size() > 2) separator = candidate;
  }
  for (const std::string& field : fields_of(text, separator)) {
    const bool is_unit = separator == ' ' && !names.empty() && field.find_first_of("([/") == 0;
    if (is_unit) {
      names.back() += " " + field;
    } else {
      names.push_back(field);
    }
  }
}

const ColumnSpec* TableHeader::first_missing(const std::vector<ColumnSpec>& columns) const {
  const bool needs_all = std::ranges::none_of(columns, &ColumnSpec::required);
  for (const ColumnSpec& column : columns) {
    const auto is_its_name = [&](const std::string& name) { return names_column(name, column); };
    if ((column.required || needs_all) && std::ranges::none_of(names, is_its_name)) return &column;
  }
  return nullptr;
}

std::vector<NamedColumn> pick_columns(const Fields& names, const std::vector<ColumnSpec>& columns) {
  std::vector<NamedColumn> picked;
  std::string converted;
  std::string bare;
  for (const ColumnSpec& column : columns) {
    const std::optional<NamedColumn> one = pick_column(names, column);
    if (!one) continue;
    if (one->scale != 1) converted = names[one->place];
    if (one->unit.empty() && !column.units.empty()) bare = names[one->place];
    picked.push_back(*one);
  }
  // In `x, y (mm)`, the unit may be meant for both.
  if (!converted.empty() && !bare.empty())
    throw bad_input(fmt::format("'{}' has a unit, so '{}' needs one too", converted, bare));
  return picked;
}

bool names_column(const std::string& field, const ColumnSpec& column) {
  return unit_in(field, column).has_value();
}

Fields name_words(std::string text, const std::string& item) {
  constexpr std::array kFillers{"pos",      "position", "coord", "coordinate", "rel",
                                "relative", "level",    "value", "in"};
  // The last two are µ and ° as a Western spreadsheet saves them.
  const std::vector<std::pair<const char*, const char*>> symbols{
      {"µ", "u"}, {"μ", "u"}, {"°", " deg"}, {"π", "pi"}, {"\xb5", "u"}, {"\xb0", " deg"}};
  for (const auto& [symbol, letters] : symbols) text = replace_all(text, symbol, letters);
  const auto is_punctuation = [](unsigned char letter) { return std::ispunct(letter) != 0; };
  std::ranges::replace_if(text, is_punctuation, ' ');
  Fields words = split_words(to_lower(text));
  std::erase_if(words,
                [&](const std::string& word) { return word == item || contains(kFillers, word); });
  return words;
}

std::optional<double> scale_of(const std::string& unit, const ColumnSpec& column) {
  constexpr std::array kNeutral{"w",       "mw",    "uw",     "au", "arb", "arbunits",
                                "percent", "index", "number", "no", "id",  "8bit"};
  if (unit.empty() || (column.units.empty() && contains(kNeutral, unit))) return 1;
  for (const auto& [name, scale] : column.units) {
    if (unit == name || (name.size() > 2 && unit == name + "s")) return scale;
  }
  return std::nullopt;
}

}  // namespace triptych
