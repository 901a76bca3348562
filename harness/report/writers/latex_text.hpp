// Plain text, as LaTeX prints it.
#pragma once

#include <string>

namespace triptych {

// A letter beyond Latin-1 and Greek goes through \unicodeletter, which prints its code if the font
// lacks it.
std::string escape_latex(const std::string& plain);

// Puts the definition of \unicodeletter in front of `latex`, if that uses it.
std::string with_its_macros(const std::string& latex);

}  // namespace triptych
