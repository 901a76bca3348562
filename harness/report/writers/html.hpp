// One self-contained HTML page, whose tables sort and filter.
#pragma once

#include <string>

#include "harness/report/document.hpp"
#include "harness/system/file.hpp"

namespace triptych {

// The document's drawings are read from `figures`.
std::string to_html(const Document& document, const Path& figures);

}  // namespace triptych
