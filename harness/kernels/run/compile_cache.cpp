#include "harness/kernels/run/compile_cache.hpp"

#include <fmt/core.h>

#include <map>

#include "backends/support/text.hpp"
#include "harness/system/fingerprint.hpp"
#include "harness/system/user_cache.hpp"

namespace triptych {
namespace {

namespace fs = std::filesystem;

Path compiled_folder() {
  return cache_folder("kernels");
}

// `dependencies` has a path in each line. Each counts by its size and its time of writing.
Path compiled_path(const std::string& key, const std::string& dependencies) {
  std::string stamps;
  std::error_code missing;
  for (const std::string& path : split(dependencies, '\n')) {
    stamps += fmt::format(" {} {}", fs::file_size(path, missing),
                          fs::last_write_time(path, missing).time_since_epoch().count());
  }
  return compiled_folder() / long_fingerprint(key + stamps);
}

// Returns whether the file exists.
bool mark_as_used(const Path& path) {
  std::error_code unknown;
  last_write_time(path, fs::file_time_type::clock::now(), unknown);
  return exists(path, unknown);
}

}  // namespace

Path compile_once(const std::vector<std::string>& ingredients,
                  const std::function<Compiled()>& compile) {
  std::string key;
  for (const std::string& ingredient : ingredients) key += long_fingerprint(ingredient);
  const Path list = compiled_folder() / (long_fingerprint(key) + ".dependencies");
  if (!compiled_folder().empty()) {
    Path known = compiled_path(key, mark_as_used(list) ? read_file(list) : "");
    if (mark_as_used(known)) return known;
  }
  require_writable_cache(compiled_folder());
  const Compiled compiled = compile();
  const std::string dependencies =
      join({compiled.dependencies.begin(), compiled.dependencies.end()}, "\n");
  Path path = compiled_path(key, dependencies);
  write_file(path, compiled.bytes);
  if (!dependencies.empty()) write_file(list, dependencies);
  return path;
}

void trim_compile_cache() {
  constexpr std::uintmax_t kMaxBytes = std::uintmax_t{1} << 30;
  std::error_code gone;  // Another process may be trimming too.
  std::multimap<fs::file_time_type, Path, std::greater<>> newest_first;
  for (const fs::directory_entry& file : fs::directory_iterator(compiled_folder(), gone))
    newest_first.emplace(file.last_write_time(gone), file);
  std::uintmax_t bytes = 0;
  for (const auto& [time, path] : newest_first) {
    const std::uintmax_t size = file_size(path, gone);
    if (!gone) bytes += size;
    if (bytes > kMaxBytes) fs::remove(path, gone);
  }
}

Error compile_error(const Path& source, const std::string& message) {
  constexpr std::size_t kMaxLines = 30;
  std::vector<std::string> lines = split(trim(message), '\n');
  if (const std::size_t count = lines.size(); count > kMaxLines) {
    lines.resize(kMaxLines);
    lines.push_back(fmt::format("and {} more", counted(count - kMaxLines, "line")));
  }
  return failure(fmt::format("{} does not compile:\n{}", source.string(), join(lines, "\n")));
}

}  // namespace triptych
