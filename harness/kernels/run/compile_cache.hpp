// Compiled kernels, kept by the hash of all that went into them. Files appear whole, so any number
// of processes can share them.
#pragma once

#include <functional>
#include <vector>

#include "harness/system/file.hpp"

namespace triptych {

// Returns the file for these `ingredients`. Only if there is none does it call `compile`, which
// returns the file's contents.
Path compile_once(const std::vector<std::string>& ingredients,
                  const std::function<std::string()>& compile);

// Past a gibibyte, deletes the files that were used longest ago.
void trim_compile_cache();

// The `failure` for a compiler's message, which is cut if it is very long.
Error compile_error(const Path& source, const std::string& message);

}  // namespace triptych
