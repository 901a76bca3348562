#include "harness/tables/table_text.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "backends/support/text.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {
namespace {

bool is_spreadsheet_error(std::string_view text) {
  constexpr std::array kErrors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return std::ranges::any_of(kErrors, [&](const char* error) { return text.starts_with(error); });
}

// The # in a label, such as `bead #1`, does not start a comment.
std::size_t start_of_comment(std::string_view line) {
  bool quoted = false;
  bool after_number_or_nothing = true;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = line.substr(at);
    const bool may_start = after_number_or_nothing || rest.starts_with("# ");
    if (rest.front() == '#' && may_start && !quoted && !is_spreadsheet_error(rest)) return at;
    const auto letter = static_cast<unsigned char>(rest.front());
    if (letter == '"') quoted = !quoted;
    if (std::isspace(letter) == 0) after_number_or_nothing = std::isdigit(letter) != 0;
  }
  return line.size();
}

}  // namespace

std::vector<Line> lines_of(const std::string& text) {
  const std::string plain = replace_all(replace_all(text, "−", "-"), "\u00a0", " ");
  std::vector<Line> lines;
  for (std::string line : split(plain, '\n')) {
    if (line == "\"\"") line = "nan";  // pandas writes "" for a gap in a single column.
    const std::size_t sign = start_of_comment(line);
    lines.push_back({.number = static_cast<int>(lines.size()) + 1,
                     .text = line.substr(0, sign),
                     .comment = line.substr(std::min(sign + 1, line.size()))});
  }
  return lines;
}

Fields words_of(std::string text) {
  const auto separates = [](char letter) { return contains(std::string_view(",;\""), letter); };
  std::ranges::replace_if(text, separates, ' ');
  return fields_of(text, ' ');
}

Fields fields_of(const std::string& text, char separator) {
  const std::string line = separator == ' ' ? replace_all(text, "\t", " ") : text;
  Fields fields = parse_records(line, separator).front();
  for (std::string& field : fields) field = trim(field);
  if (separator == ' ') std::erase(fields, "");
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

std::optional<double> number_of(const std::string& field) {
  return to_number(replace_all(replace_all(field, "°", ""), ",", "."));
}

bool stands_for_a_number(const std::string& word) {
  constexpr std::array kMissing{"nan", "inf", "infinity", "na", "n/a", "null", "none"};
  const std::string bare = word.substr(std::min(word.find_first_not_of("+-.('~<>"), word.size()));
  const bool wide_digit = bare >= "＋" && bare < "：";  // the full-width signs and digits
  const bool missing = contains(kMissing, to_lower(bare)) || is_spreadsheet_error(word);
  return std::isdigit(static_cast<unsigned char>(bare[0])) != 0 || wide_digit || missing;
}

}  // namespace triptych
