// One page that needs no other file, and runs nothing.
#pragma once

#include <string>

#include "harness/io/file.hpp"
#include "harness/report/document.hpp"

namespace triptych {

// The document's drawings are read from `figures`.
std::string to_html(const Document& document, const Path& figures);

}  // namespace triptych
