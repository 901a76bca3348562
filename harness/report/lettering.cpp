#include "harness/report/lettering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <codecvt>
#include <locale>

#include "backends/support/text.hpp"

namespace triptych {
namespace {

double width_of_letter(const std::string& letter) {
  if (letter.size() > 1) return is_full_width(letter) ? 1.0 : 0.7;
  const char plain = letter.front();
  if (contains(std::string_view(" .,:;'|!/ijlI"), plain)) return 0.32;
  if (contains(std::string_view("()[]-ftr"), plain)) return 0.4;
  if (contains(std::string_view("mwMW%@#+=<>&~^"), plain)) return 0.92;
  return std::isupper(static_cast<unsigned char>(plain)) != 0 ? 0.72 : 0.63;
}

using LetterIterator = Letters::const_iterator;

LetterIterator end_of_line(LetterIterator start, LetterIterator end, double ems) {
  auto last_space = start;
  double width = 0;
  for (auto letter = start; letter != end; ++letter) {
    if (*letter == " ") last_space = letter;
    width += width_in_ems(*letter);
    if (width > ems && letter != start) return last_space != start ? last_space : letter;
  }
  return end;
}

}  // namespace

Letters letters_of(std::string_view text) {
  Letters letters;
  for (const char byte : text) {
    const bool continues_a_letter = (byte & 0xc0) == 0x80 && !letters.empty();
    if (!continues_a_letter) letters.emplace_back();
    letters.back() += byte;
  }
  return letters;
}

char32_t code_point(const std::string& letter) {
  std::wstring_convert<std::codecvt_utf8<char32_t>, char32_t> decoder("", {kNoLetter});
  const std::u32string decoded = decoder.from_bytes(letter);
  return decoded.empty() ? kNoLetter : decoded.front();
}

bool is_full_width(const std::string& letter) {
  constexpr char32_t kFirstIdeograph = 0x2E80;
  return letter.size() > 2 && code_point(letter) >= kFirstIdeograph;
}

std::string hex_code(char32_t code) {
  return fmt::format("{:04X}", static_cast<std::uint32_t>(code));
}

double width_in_ems(std::string_view text) {
  double width = 0;
  for (const std::string& letter : letters_of(text)) width += width_of_letter(letter);
  return width;
}

Lines wrap(const Letters& letters, double ems) {
  Lines lines;
  for (auto start = letters.begin(); start != letters.end();) {
    const auto stop = end_of_line(start, letters.end(), ems);
    lines.push_back(join({start, stop}, ""));
    start = std::find_if(stop, letters.end(), [](const std::string& next) { return next != " "; });
  }
  return lines;
}

}  // namespace triptych
