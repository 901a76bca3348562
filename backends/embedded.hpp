// Text files built into the program: shaders, studies, published tables and plot templates.
// Each layer, and any outside program, adds its own with CMake's triptych_embed().
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "backends/error.hpp"

namespace triptych {

// Keyed by path from the project's root.
inline std::map<std::string, std::string_view>& embedded_files() {
  static std::map<std::string, std::string_view> files;
  return files;
}

inline std::string_view embedded_file(const std::string& path) {
  const auto found = embedded_files().find(path);
  if (found == embedded_files().end()) throw failure(path + " is not built into this program");
  return found->second;
}

}  // namespace triptych
