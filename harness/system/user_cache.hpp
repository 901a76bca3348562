// The user's cache, which may be deleted at any time.
#pragma once

#include "harness/system/file.hpp"

namespace triptych {

// A folder under $XDG_CACHE_HOME/triptych or ~/.cache/triptych. Empty if there is neither.
Path cache_folder(const std::string& name);

// Makes such a folder. Throws, and suggests a fix, if files cannot be stored in it.
void require_writable_cache(const Path& folder);

}  // namespace triptych
