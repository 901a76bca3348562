// The lines, fields and numbers of a table in text.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace triptych {

using Fields = std::vector<std::string>;

struct Line {
  int number;
  std::string text;     // up to any comment
  std::string comment;  // after the #
};

// Replaces typographic minus signs and no-break spaces with plain ones.
std::vector<Line> lines_of(const std::string& text);

// Split at every kind of separator.
Fields words_of(std::string text);
// Unquoted and trimmed, without empty ones at the end. ' ' stands for any run of white space.
Fields fields_of(const std::string& text, char separator);

// With a decimal point or comma, and perhaps a degree sign.
std::optional<double> number_of(const std::string& field);
// Whether it is a number, or a mistyped or missing one, such as `1O` or `n/a`.
bool stands_for_a_number(const std::string& word);

}  // namespace triptych
