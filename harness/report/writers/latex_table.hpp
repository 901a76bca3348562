// A table for a LaTeX document.
#pragma once

#include <string>

#include "harness/report/document.hpp"

namespace triptych {

// A float in type of 8 pt, or several for a long or wide table. Text wraps to fit 170 mm. It needs
// the packages booktabs and graphicx.
std::string to_latex(const Table& table);

}  // namespace triptych
