// Text files built into the program: shaders, studies, published tables and plot templates.
// CMake's triptych_embed() generates embedded_files(), and adds an outside program's own.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "backends/error.hpp"

namespace triptych {

// By their paths from the project's root.
std::map<std::string, std::string_view>& embedded_files();

inline std::string_view embedded_file(const std::string& path) {
  const auto found = embedded_files().find(path);
  if (found == embedded_files().end()) throw failure(path + " is not built into this program");
  return found->second;
}

}  // namespace triptych
