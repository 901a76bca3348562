#include "harness/system/user_cache.hpp"

#include <cstdlib>

namespace triptych {
namespace {

Path absolute_path_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr && Path(text).is_absolute() ? text : "";
}

}  // namespace

Path cache_folder(const std::string& name) {
  const Path cache = absolute_path_in("XDG_CACHE_HOME");
  if (!cache.empty()) return cache / "triptych" / name;
  const Path home = absolute_path_in("HOME");
  return home.empty() ? home : home / ".cache/triptych" / name;
}

void require_writable_cache(const Path& folder) {
  const std::string advice = "; set XDG_CACHE_HOME to a folder that can be written";
  if (folder.empty()) throw bad_input("there is no home to keep a cache in" + advice);
  try {
    make_folder(folder);
    const OutputFile never_committed(folder / "trial");
  } catch (const Error& error) {
    throw Error(error.kind(), error.what() + advice);
  }
}

}  // namespace triptych
