#include "harness/io/table_text.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "algorithms/text.hpp"
#include "harness/io/csv.hpp"

namespace triptych {
namespace {

// Spreadsheets write their errors, such as #N/A and #DIV/0!, with the comment sign.
bool is_missing_value(const std::string& word) {
  constexpr std::array kWords{"nan",  "inf",     "na",      "n/a",   "null",  "none",
                              "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"};
  return contains(kWords, to_lower(word));
}

bool is_like_a_number(const std::string& word) {
  const std::size_t first = word.find_first_not_of("+-.");
  return first != std::string::npos &&
         (std::isdigit(static_cast<unsigned char>(word[first])) != 0 ||
          is_missing_value(word.substr(first)));
}

}  // namespace

std::vector<Line> lines_of(const std::string& text) {
  const std::string plain = replace_all(replace_all(text, "−", "-"), "\u00a0", " ");
  std::vector<Line> lines;
  for (const std::string& line : split(replace_all(plain, "°", ""), '\n')) {
    lines.push_back({static_cast<int>(lines.size()) + 1, line});
  }
  return lines;
}

std::string without_comment(std::string line) {
  const std::size_t sign = line.find('#');
  if (sign != std::string::npos && !is_missing_value(loose_words(line.substr(sign)).front())) {
    line.resize(sign);
  }
  return line;
}

std::vector<std::string> loose_words(std::string line) {
  const auto is_punctuation = [](char letter) {
    return contains(std::string_view(",;\"'"), letter);
  };
  std::ranges::replace_if(line, is_punctuation, ' ');
  return split_words(line);
}

bool is_data(const std::vector<std::string>& words) {
  return is_like_a_number(words.front()) ||
         2 * std::ranges::count_if(words, is_like_a_number) > std::ssize(words);
}

std::vector<std::string> fields_of(const std::string& line, char separator) {
  const auto records =
      parse_records(separator == ' ' ? replace_all(line, "\t", " ") : line, separator);
  if (records.empty()) return {};
  std::vector<std::string> fields = records.front();
  for (std::string& field : fields) field = trim(field);
  if (separator == ' ') std::erase(fields, "");
  return fields;
}

std::optional<double> number_of(const std::string& field) {
  return to_number(replace_all(field, ",", "."));
}

}  // namespace triptych
