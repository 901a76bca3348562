// Markdown that also reads well in a terminal.
#pragma once

#include <string>
#include <vector>

namespace triptych {

using Cells = std::vector<std::string>;

// Keeps text from users and drivers from turning into markup.
std::string escape_markdown(const std::string& text);

// The first row is the header, and the first `text_columns` are set flush left. It escapes the
// cells.
std::string markdown_table(const std::vector<Cells>& rows, std::size_t text_columns);

// The same with no markup, and every column flush left.
std::string plain_table(const std::vector<Cells>& rows, const std::string& indent = "");

}  // namespace triptych
