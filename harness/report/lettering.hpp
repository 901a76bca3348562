// Text as letters: their widths, their names, and where lines break.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace triptych {

// Each is one UTF-8 character, or the name that stands for one.
using Letters = std::vector<std::string>;
using Lines = std::vector<std::string>;

// What code_point() makes of bytes that are not UTF-8.
inline constexpr char32_t kNoLetter = U'\uFFFD';

// The report's own marks, which every font in use has.
inline constexpr std::u32string_view kOwnMarks = U"†‡–";

Letters letters_of(std::string_view text);
char32_t code_point(const std::string& letter);
// As Chinese, Japanese and Korean letters are. They take two of a terminal's columns.
bool is_full_width(const std::string& letter);
// "4E2D"
std::string hex_code(char32_t code);

// An estimate for DejaVu Sans, in multiples of the font's size.
double width_in_ems(std::string_view text);
// Breaks at spaces, and within a word only if it is wider than a line.
Lines wrap(const Letters& letters, double ems);

}  // namespace triptych
