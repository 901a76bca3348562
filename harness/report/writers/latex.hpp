// LaTeX: tables to put into a paper, and a document that holds them all.
#pragma once

#include <string>

#include "harness/report/document.hpp"

namespace triptych {

// A float, or several for a long or wide table. It needs the packages booktabs and graphicx.
std::string to_latex(const Table& table);

// The document includes tables/NAME.tex and figures/NAME.pdf.
std::string to_latex(const Document& document);

}  // namespace triptych
