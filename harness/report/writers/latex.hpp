// LaTeX: the report as a document, and its figures as floats for a paper.
#pragma once

#include <string>

#include "harness/report/document.hpp"

namespace triptych {

// A float with the figure at a column's size, and its caption.
std::string to_latex(const Drawing& drawing);

// The document includes tables/NAME.tex and figures/NAME.pdf.
std::string to_latex(const Document& document);

}  // namespace triptych
