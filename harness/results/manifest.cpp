#include "harness/results/manifest.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace triptych {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildRecord, version, commit, compilers, fingerprint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuLimits, power_w, default_power_w, core_mhz)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shard, index, count, dealt_from)
// NOLINTBEGIN(misc-const-correctness): the variable is the library's.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DeviceRecord, name, driver, software, card, traits,
                                                limits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MachineRecord, devices, fingerprint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TableRecord, name, algorithm, scale, settings,
                                                commands, is_tuning, kernels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Manifest, format_version, command, started,
                                                unfinished, shard, build, machine, inputs, tables)
// NOLINTEND(misc-const-correctness)

namespace {

Manifest parse_manifest(const std::string& text) {
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    if (const int format = json.at("format_version"); format > kRunFormat) {
      throw bad_input(fmt::format("its format is {}, and this Triptych reads up to {}; update it",
                                  format, kRunFormat));
    }
    for (const char* part : {"build", "machine", "tables"}) {
      if (!json.contains(part)) throw bad_input(fmt::format("it has no '{}'", part));
    }
    return json.get<Manifest>();
  } catch (const nlohmann::json::exception& error) {
    throw bad_input(std::string("not the record of a run: ") + error.what());
  }
}

}  // namespace

Amounts DeviceRecord::ceilings() const {
  Amounts rates;
  for (const ResourceNames& names : kResources) {
    const auto found = traits.find(names.key);
    if (found != traits.end() && found->second > 0) rates[names.resource] = found->second;
  }
  return rates;
}

Path manifest_path(const Path& folder) {
  return folder / "run.json";
}

Manifest read_manifest(const Path& folder) {
  const Path path = manifest_path(folder);
  if (std::error_code unknown; !std::filesystem::exists(path, unknown)) {
    throw bad_input(folder.string() + ": not the folder of a run, since it has no run.json");
  }
  const std::string text = read_text(path);
  const Manifest manifest = within(path.string(), [&] { return parse_manifest(text); });
  if (manifest.shard.index < 0 || manifest.shard.index >= manifest.shard.count) {
    throw bad_input(path.string() + ": the index of its shard is not within their count");
  }
  for (const TableRecord& table : manifest.tables) {
    if (Path(table.name).filename() == table.name &&
        Path(table.kernels).filename() == table.kernels)
      continue;
    throw bad_input(fmt::format("{}: '{}' is not the name of a table", path.string(), table.name));
  }
  return manifest;
}

void write_manifest(const Path& folder, const Manifest& manifest) {
  const auto lenient = nlohmann::json::error_handler_t::replace;  // A path need not be UTF-8.
  write_file(manifest_path(folder), nlohmann::json(manifest).dump(2, ' ', false, lenient) + "\n");
}

}  // namespace triptych
