#include "harness/results/run_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>

namespace triptych {

namespace fs = std::filesystem;

Path table_path(const Path& folder, const std::string& name) {
  return folder / (name + ".csv");
}

Path study_path(const Path& folder, const std::string& name) {
  return folder / "studies" / (name + ".toml");
}

Path published_path(const Path& folder, const std::string& name) {
  return folder / "studies" / (name + ".published.csv");
}

Path points_path(const Path& folder, const std::string& name) {
  return folder / "studies" / (name + ".points.csv");
}

RunFolder::RunFolder(Path folder, Manifest manifest)
    : folder_(std::move(folder)), manifest_(std::move(manifest)) {
  make_folder(folder_);
  lock_ = Owner<int, close>(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock_.get() < 0) throw file_error(folder_, "open");
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw refusal("another process is measuring into it");
  }
  resumed_ = fs::exists(manifest_path(folder_));
  if (!resumed_) {
    if (!fs::is_empty(folder_)) throw refusal("it holds files, and they are not a run");
    return;
  }
  Manifest stored = read_manifest(folder_);
  if (stored.machine.fingerprint != manifest_.machine.fingerprint) {
    throw refusal("its run is from another machine, GPU or driver");
  }
  if (stored.build.fingerprint != manifest_.build.fingerprint) {
    throw refusal("its run is from another build of Triptych");
  }
  manifest_ = std::move(stored);
}

void RunFolder::add_input(const std::string& path, const std::string& fingerprint) {
  if (manifest_.inputs.emplace(path, fingerprint).first->second == fingerprint) return;
  throw refusal(path + " has changed since its run began");
}

ResultTable RunFolder::add_table(const TableRecord& record,
                                 const std::vector<std::string>& columns) {
  const auto stored = std::ranges::find(manifest_.tables, record.name, &TableRecord::name);
  const Path path = table_path(folder_, record.name);
  if (stored == manifest_.tables.end()) {
    if (fs::exists(path)) throw refusal(path.filename().string() + " is not part of its run");
    manifest_.tables.push_back(record);
    return ResultTable(columns);
  }
  if (stored->scale != record.scale || stored->algorithm != record.algorithm) {
    throw refusal(
        fmt::format("it has {} already, as {}", record.name,
                    stored->scale.empty() ? "a sweep" : "a study at " + stored->scale + " scale"));
  }
  *stored = record;
  ResultTable table = fs::exists(path) ? ResultTable::read(path) : ResultTable(columns);
  if (table.columns() != columns)
    throw refusal("the columns of its " + record.name + " have changed");
  return table;
}

void RunFolder::save_table(const std::string& name, const ResultTable& table) const {
  write_file(table_path(folder_, name), format_csv(table.to_csv()));
}

Error RunFolder::refusal(const std::string& reason) const {
  return bad_input(fmt::format("{}: {}; choose another --out", folder_.string(), reason));
}

}  // namespace triptych
