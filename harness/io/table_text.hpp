// The lines and words of a table in text.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace triptych {

struct Line {
  int number;
  std::string text;
};

// With plain signs and spaces for typographic ones.
std::vector<Line> lines_of(const std::string& text);
std::string without_comment(std::string line);

// Whatever the separator.
std::vector<std::string> loose_words(std::string line);
// Even a mistyped row is data, so that it is refused and not skipped as a title.
bool is_data(const std::vector<std::string>& words);

// Unquoted and trimmed. Only ' ' as a separator leaves no empty ones.
std::vector<std::string> fields_of(const std::string& line, char separator);
// With a decimal point or comma.
std::optional<double> number_of(const std::string& field);

}  // namespace triptych
