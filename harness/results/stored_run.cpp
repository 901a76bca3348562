#include "harness/results/stored_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/support/text.hpp"
#include "harness/results/run_folder.hpp"
#include "harness/results/shards.hpp"

namespace triptych {
namespace {

using Part = StoredRun::Part;
using Parts = std::vector<Part>;

bool has_table(const Manifest& manifest, const std::string& name) {
  return std::ranges::count(manifest.tables, name, &TableRecord::name) > 0;
}

const Part* find_shard(const Parts& parts, int index) {
  const auto found =
      std::ranges::find(parts, index, [](const Part& part) { return part.manifest.shard.index; });
  return found == parts.end() ? nullptr : &*found;
}

void merge_into(Manifest& whole, const Manifest& part) {
  whole.inputs.insert(part.inputs.begin(), part.inputs.end());
  for (const auto& [backend, device] : part.machine.devices) {
    DeviceRecord& known = whole.machine.devices.emplace(backend, device).first->second;
    if (known.traits.empty() && known.name == device.name) known.traits = device.traits;
  }
  for (const TableRecord& record : part.tables) {
    if (!has_table(whole, record.name)) whole.tables.push_back(record);
    TableRecord& known = *std::ranges::find(whole.tables, record.name, &TableRecord::name);
    for (const std::string& command : record.commands) add_once(known.commands, command);
  }
}

// "shard 1 of 4", "shards 1, 3 of 4"
std::string name_shards(const std::vector<std::string>& indices, int count) {
  return fmt::format("shard{} {} of {}", indices.size() > 1 ? "s" : "", join(indices, ", "), count);
}

Parts read_parts(const Path& folder) {
  Parts parts;
  for (const Path& shard : shard_folders(folder)) {
    if (exists(manifest_path(shard))) parts.push_back({shard, read_manifest(shard)});
  }
  if (parts.empty()) return {{folder, read_manifest(folder)}};
  for (const Part& part : parts) {
    if (part.manifest.shard.count == parts.front().manifest.shard.count) continue;
    throw bad_input(fmt::format("{} and {} are shards of different runs",
                                parts.front().folder.string(), part.folder.string()));
  }
  return parts;
}

bool belong_together(const Parts& some, const Parts& others) {
  const Shard& shard = some.front().manifest.shard;
  return std::ranges::all_of(others, [&](const Part& other) {
    const Shard& theirs = other.manifest.shard;
    return theirs.count == shard.count && theirs.dealt_from == shard.dealt_from &&
           find_shard(some, theirs.index) == nullptr;
  });
}

// The folder of the whole run, which holds those of its shards.
Path run_folder_of(const Parts& parts) {
  const Path folder = std::filesystem::weakly_canonical(absolute(parts.front().folder));
  return parts.front().manifest.shard.count > 1 ? folder.parent_path() : folder;
}

std::string short_name(const Parts& parts) {
  return run_folder_of(parts).filename();
}

}  // namespace

StoredRun::StoredRun(std::string name, std::vector<Part> parts)
    : name_(std::move(name)), parts_(std::move(parts)), manifest_(parts_.at(0).manifest) {
  for (const Part& part : parts_) merge_into(manifest_, part.manifest);
}

std::vector<Path> StoredRun::folders_with(const std::string& table) const {
  std::vector<Path> folders;
  for (const Part& part : parts_) {
    if (has_table(part.manifest, table)) folders.push_back(part.folder);
  }
  return folders;
}

ResultTable StoredRun::table(const std::string& name) const {
  return join_tables(name, table_path);
}

ResultTable StoredRun::winners(const std::string& name) const {
  return join_tables(name, winners_path);
}

ResultTable StoredRun::join_tables(const std::string& name, Locator locate) const {
  ResultTable joined({});
  for (const Part& part : parts_) {
    if (!has_table(part.manifest, name)) continue;
    const ResultTable table = ResultTable::read(locate(part.folder, name));
    if (joined.columns().empty()) joined = ResultTable(table.columns());
    for (std::vector<Row> rows : table.cases()) {
      const auto& devices = part.manifest.machine.devices;
      const auto device = devices.find(cell(rows.front(), "backend"));
      for (Row& row : rows) row[kCardCell] = device == devices.end() ? "" : device->second.card;
      joined.put(std::move(rows));
    }
  }
  return joined;
}

Amounts StoredRun::ceilings_for(const Row& row) const {
  Amounts ceilings;
  for (const Part& part : parts_) {
    const auto device = part.manifest.machine.devices.find(cell(row, "backend"));
    if (device == part.manifest.machine.devices.end()) continue;
    if (device->second.name != cell(row, "device")) continue;
    for (const auto& [resource, rate] : device->second.ceilings()) {
      ceilings[resource] = std::max(ceilings[resource], rate);
    }
  }
  return ceilings;
}

std::vector<std::string> StoredRun::notes() const {
  constexpr std::int64_t kMaxBytes = 64 * 1024;
  const Path file = run_folder_of(parts_) / "report-notes.txt";
  if (!exists(file)) return {};
  std::vector<std::string> notes;
  for (const std::string& line : split(read_text(file, kMaxBytes), '\n')) {
    if (const std::string note = trim(line); !note.empty()) notes.push_back(note);
  }
  return notes;
}

std::vector<std::string> StoredRun::gaps() const {
  const int count = manifest_.shard.count;
  if (count == 1) {
    if (!manifest_.unfinished) return {};
    return {"The run is unfinished; the same command resumes it."};
  }
  std::vector<std::string> missing;
  std::vector<std::string> unfinished;
  std::vector<std::string> other_cases;
  std::vector<std::string> other_builds;
  for (int index = 0; index < count; ++index) {
    const Part* part = find_shard(parts_, index);
    const std::string number = std::to_string(index);
    if (part == nullptr) {
      missing.push_back(number);
      continue;
    }
    const Manifest& own = part->manifest;
    if (own.unfinished) unfinished.push_back(number);
    if (own.shard.dealt_from != manifest_.shard.dealt_from) other_cases.push_back(number);
    if (own.build.commit != manifest_.build.commit) other_builds.push_back(number);
  }
  std::vector<std::string> gaps;
  const auto add = [&](const char* lead, const std::vector<std::string>& indices) {
    if (!indices.empty()) gaps.push_back(fmt::format("{}: {}.", lead, name_shards(indices, count)));
  };
  add("Missing", missing);
  add("Unfinished", unfinished);
  add("Dealt from other cases than the first, by another command or on other backends",
      other_cases);
  add("Built from another commit than the first", other_builds);
  return gaps;
}

std::vector<StoredRun> open_runs(const std::vector<Path>& folders) {
  std::vector<Parts> groups;
  for (const Path& folder : folders) {
    const Parts parts = read_parts(folder);
    auto group =
        std::ranges::find_if(groups, [&](const Parts& g) { return belong_together(g, parts); });
    if (group == groups.end()) group = groups.emplace(group);
    group->insert(group->end(), parts.begin(), parts.end());
  }
  std::vector<StoredRun> runs;
  for (const Parts& parts : groups) {
    std::string name = short_name(parts);
    if (std::ranges::count(groups, name, short_name) > 1) {
      name += fmt::format(" {}", runs.size() + 1);
    }
    runs.emplace_back(name, parts);
  }
  return runs;
}

}  // namespace triptych
