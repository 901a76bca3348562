// Markdown, and the same layout for a terminal.
#pragma once

#include <string>
#include <vector>

#include "harness/report/document.hpp"

namespace triptych {

std::string to_markdown(const Document& document);
// With no escapes, images or links.
std::string to_terminal(const Document& document);

// With no markup, and every column flush left.
std::string plain_table(const std::vector<Cells>& rows, const std::string& indent = "");

}  // namespace triptych
