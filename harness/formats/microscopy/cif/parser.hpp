// gemmi's parser for the syntax that STAR and CIF share. It is compiled as C++17, since Clang
// rejects gemmi 0.5's headers as C++20.
#pragma once

#include <string>
#include <vector>

namespace triptych {

// A loop, or all the single values of a block.
struct CifTable {
  std::string block;
  std::vector<std::string> tags;
  std::vector<std::string> values;  // row by row, with any quotes
  bool is_loop = true;
};

// Throws std::runtime_error, which names `source` and the line.
std::vector<CifTable> parse_cif(const std::string& text, const std::string& source);

std::string unquoted_cif(const std::string& value);

}  // namespace triptych
