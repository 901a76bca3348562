// Compiled kernels, kept by the hash of all that went into them. Files appear whole, so any number
// of processes can share them.
#pragma once

#include <functional>
#include <vector>

#include "harness/system/file.hpp"

namespace triptych {

struct Compiled {
  std::string bytes;
  std::vector<Path> dependencies;  // the files that the compiler found by itself
};

// Returns the file for these `ingredients`. It calls `compile` only if there is none, or if one of
// its dependencies has changed since.
Path compile_once(const std::vector<std::string>& ingredients,
                  const std::function<Compiled()>& compile);

// Past a gibibyte, deletes the files that were used longest ago.
void trim_compile_cache();

// The `failure` for a compiler's message, which is cut if it is very long.
Error compile_error(const Path& source, const std::string& message);

}  // namespace triptych
