#include "harness/report/writers/latex_text.hpp"

#include <fmt/core.h>

#include <map>

#include "backends/embedded.hpp"
#include "backends/support/text.hpp"
#include "harness/report/document.hpp"
#include "harness/report/lettering.hpp"

namespace triptych {
namespace {

// Braces also keep a [ or * from being read as part of the \\ before it.
std::string escape_ascii(char letter) {
  static const std::map<char, const char*> commands{
      {'\\', "textbackslash"}, {'~', "textasciitilde"},  {'^', "textasciicircum"},
      {'<', "textless"},       {'>', "textgreater"},     {'|', "textbar"},
      {'`', "textasciigrave"}, {'\'', "textquotesingle"}};
  if (commands.contains(letter)) return fmt::format("\\{}{{}}", commands.at(letter));
  if (letter == '"') return R"(\UseTextSymbol{T1}{\textquotedbl})";
  if (contains(std::string_view("{}$&#_%"), letter)) return {'\\', letter};
  if (contains(std::string_view("[]*"), letter)) return {'{', letter, '}'};
  return {letter};
}

// The fonts for text lack Greek, and those for formulas have it. Empty for any other letter.
std::string greek_in_math(char32_t code) {
  constexpr std::u32string_view kGreek = U"αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ";
  static const std::vector<std::string> names = split_words(
      "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "
      "tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega");
  const std::size_t place = kGreek.find(code);
  if (place == std::u32string_view::npos) return "";
  return fmt::format(R"(\ensuremath{{\{}}})", names.at(place));
}

std::string escape_letter(const std::string& letter) {
  const char32_t code = code_point(letter);
  if (code < 0x80) return escape_ascii(letter.front());
  if ((code >= 0xA0 && code <= 0xFF) || contains(kOwnMarks, code)) return letter;
  if (std::string greek = greek_in_math(code); !greek.empty()) return greek;
  if (code == kNoLetter) return "{[}U+FFFD{]}";
  return fmt::format(R"(\unicodeletter{{{}}}{{{}}})", hex_code(code), letter);
}

}  // namespace

std::string escape_latex(const std::string& plain) {
  std::string text;
  for (const std::string& letter : letters_of(printable(plain))) {
    const bool is_ligature = (letter == "-" || letter == ",") && text.ends_with(letter);
    text += (is_ligature ? R"(\kern0pt )" : "") + escape_letter(letter);
  }
  return text;
}

std::string with_its_macros(const std::string& latex) {
  if (latex.find(R"(\unicodeletter)") == std::string::npos) return latex;
  return std::string(embedded_file("plots/templates/letter.tex")) + latex;
}

}  // namespace triptych
