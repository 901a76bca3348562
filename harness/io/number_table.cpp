#include "harness/io/number_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "algorithms/text.hpp"
#include "backends/error.hpp"
#include "harness/io/csv.hpp"

namespace triptych {
namespace {

struct Line {
  int number;
  std::string text;
};

// Spreadsheets write their errors, such as #N/A and #DIV/0!, with the comment sign.
bool is_missing_value(const std::string& word) {
  constexpr std::array kWords{"nan",  "inf",     "na",      "n/a",   "null",  "none",
                              "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"};
  return contains(kWords, to_lower(word));
}

std::vector<std::string> loose_words(std::string line) {
  const auto is_punctuation = [](char letter) {
    return contains(std::string_view(",;\"'"), letter);
  };
  std::ranges::replace_if(line, is_punctuation, ' ');
  return split_words(line);
}

std::string without_decoration(std::string line) {
  const std::size_t sign = line.find('#');
  if (sign != std::string::npos && !is_missing_value(loose_words(line.substr(sign)).front())) {
    line.resize(sign);
  }
  line = replace_all(replace_all(line, "−", "-"), "°", "");
  return trim(replace_all(line, "\u00a0", " "));
}

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_like_a_number(const std::string& word) {
  const std::size_t first = word.find_first_not_of("+-.");
  return first != std::string::npos &&
         (is_digit(word[first]) || is_missing_value(word.substr(first)));
}

// Even a mistyped row is data, so that it is refused and not skipped as a title.
bool is_data(const std::vector<std::string>& words) {
  return is_like_a_number(words.front()) ||
         2 * std::ranges::count_if(words, is_like_a_number) > std::ssize(words);
}

struct Lines {
  std::vector<Line> titles;
  std::vector<Line> data;
};

Lines sort_lines(const std::string& text) {
  Lines lines;
  int number = 0;
  for (const std::string& raw : split(text, '\n')) {
    const Line line{++number, without_decoration(raw)};
    const std::vector<std::string> words = loose_words(line.text);
    if (words.empty()) continue;
    (lines.data.empty() && !is_data(words) ? lines.titles : lines.data).push_back(line);
  }
  return lines;
}

// One line of names is what a table has. Anything more might be a damaged row.
std::vector<std::string> doubts_about(const std::vector<Line>& titles) {
  std::vector<std::string> doubts;
  for (const Line& title : titles) {
    if (titles.size() == 1 && std::ranges::none_of(title.text, is_digit)) break;
    doubts.push_back(
        fmt::format("line {} is skipped as a title: {:.60}", title.number, title.text));
  }
  return doubts;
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

TableFile parse_number_table(const std::string& text) {
  const auto [titles, lines] = sort_lines(text);
  if (lines.empty()) throw bad_input("it has no line that starts with a number");
  const char separator = choose_separator(lines);
  const std::int64_t width = std::ssize(split_fields(lines.front().text, separator));

  NumberTable table{.shape = {std::ssize(lines)}};
  if (width > 1) table.shape.push_back(width);
  for (const Line& line : lines) {
    const std::vector<std::string> fields = split_fields(line.text, separator);
    if (std::ssize(fields) != width) {
      throw bad_input(fmt::format("line {} has {}, but line {} has {}", line.number,
                                  counted(fields.size(), "field"), lines.front().number, width));
    }
    for (const std::string& field : fields) {
      const auto number = to_number(replace_all(field, ",", "."));
      if (!number) {
        throw bad_input(fmt::format("line {}: '{}' is not a number", line.number, field));
      }
      table.values.push_back(*number);
    }
  }
  return {table, doubts_about(titles)};
}

}  // namespace triptych
