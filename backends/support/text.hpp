// Words and numbers to and from text, the same in every locale.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace triptych {

// Keeps empty pieces, so there is always at least one.
std::vector<std::string> split(std::string_view text, char separator);
// Splits at runs of white space.
std::vector<std::string> split_words(std::string_view text);
// Leaves out empty pieces.
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
std::string trim(std::string_view text);
std::string to_lower(std::string text);
std::string to_upper(std::string text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// The whole of `text` as a finite number.
std::optional<double> to_number(std::string_view text);
// As to_number(), but throws `bad_input`.
double parse_number(std::string_view text);
// Twelve digits at most, so that 0.1 + 0.2 is "0.3".
std::string format_number(double number);
// "1 case", "2 cases"
std::string counted(std::size_t count, const std::string& noun);

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

// Appends `value` unless it is there already.
template <class Value>
void add_once(std::vector<Value>& values, const Value& value) {
  if (!contains(values, value)) values.push_back(value);
}

}  // namespace triptych
