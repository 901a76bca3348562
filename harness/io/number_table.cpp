#include "harness/io/number_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "algorithms/text.hpp"
#include "backends/error.hpp"
#include "harness/io/csv.hpp"

namespace triptych {
namespace {

struct Line {
  int number;
  std::string text;
};

std::string without_decoration(std::string line) {
  line = replace_all(split(line, '#').front(), "−", "-");
  return trim(replace_all(replace_all(line, "°", ""), "\u00a0", " "));
}

// A line that starts like a number is data, even a mistyped one, and so never skipped as a title.
bool starts_like_a_number(const std::string& line) {
  const std::size_t first = line.find_first_not_of(" \t,;\"'+-.");
  if (first == std::string::npos) return false;
  const std::string rest = to_lower(line.substr(first));
  const std::string word = rest.substr(0, rest.find_first_of(" \t,;\""));
  return std::isdigit(static_cast<unsigned char>(rest[0])) != 0 || word == "nan" || word == "inf";
}

std::vector<Line> data_lines(const std::string& text) {
  std::vector<Line> lines;
  int number = 0;
  for (const std::string& raw : split(text, '\n')) {
    const Line line{++number, without_decoration(raw)};
    if (line.text.find_first_not_of(" \t,;\"") == std::string::npos) continue;
    if (!lines.empty() || starts_like_a_number(line.text)) lines.push_back(line);
  }
  return lines;
}

// Empty fields at either end are a spreadsheet's margins.
std::vector<std::string> split_fields(const std::string& line, char separator) {
  std::vector<std::string> fields = separator == ' ' ? split_words(replace_all(line, "\"", " "))
                                                     : parse_records(line, separator)[0];
  for (std::string& field : fields) field = trim(field);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  while (!fields.empty() && fields.front().empty()) fields.erase(fields.begin());
  return fields;
}

// Whether a comma can be nothing but a decimal mark: each lies within one number, and they do not
// cut the lines into columns of numbers.
bool has_decimal_commas(const std::vector<Line>& lines) {
  const std::size_t width = split_fields(lines.front().text, ',').size();
  bool even_columns = true;
  for (const Line& line : lines) {
    for (const std::string& word : split_fields(line.text, ' ')) {
      const bool one_number = to_number(replace_all(word, ",", ".")).has_value();
      if (!one_number || word.ends_with(',')) return false;
    }
    const bool spaced = split_words(line.text).size() > 1;
    if (spaced || split_fields(line.text, ',').size() != width) even_columns = false;
  }
  return !even_columns;
}

char choose_separator(const std::vector<Line>& lines) {
  const auto occurs = [&](char letter) {
    return std::ranges::any_of(lines,
                               [&](const Line& line) { return contains(line.text, letter); });
  };
  if (occurs(';')) return ';';
  return occurs(',') && !has_decimal_commas(lines) ? ',' : ' ';
}

}  // namespace

Array parse_number_table(const std::string& text) {
  const std::vector<Line> lines = data_lines(text);
  if (lines.empty()) throw bad_input("it has no line that starts with a number");
  const char separator = choose_separator(lines);
  const std::int64_t width = std::ssize(split_fields(lines.front().text, separator));

  std::vector<float> values;
  for (const Line& line : lines) {
    const std::vector<std::string> fields = split_fields(line.text, separator);
    if (std::ssize(fields) != width) {
      throw bad_input(fmt::format("line {} has {}, but line {} has {}", line.number,
                                  counted(fields.size(), "field"), lines.front().number, width));
    }
    for (const std::string& field : fields) {
      const auto number = to_number(replace_all(field, ",", "."));
      if (!number)
        throw bad_input(fmt::format("line {}: '{}' is not a number", line.number, field));
      values.push_back(static_cast<float>(*number));
    }
  }
  Layout layout{.shape = {std::ssize(lines)}};
  if (width > 1) layout.shape.push_back(width);
  return {layout, values};
}

}  // namespace triptych
