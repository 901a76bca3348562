#include "harness/tune/cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "backends/support/text.hpp"
#include "harness/results/build_info.hpp"
#include "harness/system/fingerprint.hpp"

namespace triptych {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TuningKey, algorithm, variant, device, size, fixed, driver,
                                   kernel_version)

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// Equal for all versions of an entry.
std::string stem_of(const TuningKey& key) {
  return fmt::format("{}-{}-{}-", key.algorithm, replace_all(key.variant, " ", "-"),
                     fingerprint(join({key.device, key.size, key.fixed}, "\n")));
}

std::string name_of(const TuningKey& key) {
  return stem_of(key) + fingerprint(key.driver + key.kernel_version) + ".json";
}

std::string to_text(const json& value) {
  return value.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

std::string checksum_of(const TuningKey& key, const Settings& knobs) {
  return fingerprint(to_text(key) + to_string(knobs));
}

Settings parse_entry(const std::string& text, const TuningKey& key) {
  const json entry = json::parse(text);
  if (entry.at("format_version") > kCacheFormat) throw bad_input("it is from a later Triptych");
  Settings knobs;
  for (const auto& [name, value] : entry.at("knobs").items()) knobs.set(name, value);
  if (entry.at("checksum") != checksum_of(key, knobs)) throw bad_input("it is damaged");
  return knobs;
}

}  // namespace

TuningKey tuning_key(const Case& subject, const Settings& resolved, const Settings& fixed,
                     const DeviceInfo& device) {
  const std::vector<Parameter> parameters =
      tuning_parameters(*subject.algorithm, subject.variant->knobs);
  return {.algorithm = subject.algorithm->name,
          .variant = label_of(*subject.variant),
          .device = device.name,
          .size = to_string(resolved.only(names_of(parameters))),
          .fixed = to_string(fixed),
          .driver = device.driver,
          .kernel_version = subject.variant->file != nullptr ? subject.variant->file->hash
                                                             : build_info().kernel_version};
}

TuningCache::Found TuningCache::find(const TuningKey& key) const {
  const Path path = folder_ / name_of(key);
  if (std::error_code unknown; folder_.empty() || !fs::exists(path, unknown)) {
    if (!has_other_versions(key)) return {};
    return {.note = "it is stale, from other kernels, another driver or other threads"};
  }
  try {
    return {.knobs = within(path.string(), [&] { return parse_entry(read_file(path), key); })};
  } catch (const Error& error) {
    return {.note = error.what()};
  } catch (const json::exception&) {
    return {.note = path.string() + ": it is damaged"};
  }
}

void TuningCache::store(const TuningKey& key, const Settings& knobs) const {
  make_folder(folder_);
  write_file(folder_ / name_of(key), to_text({{"format_version", kCacheFormat},
                                              {"key", key},
                                              {"knobs", knobs.values()},
                                              {"checksum", checksum_of(key, knobs)}}));
}

Path TuningCache::journal_path(const TuningKey& key, const std::string& search) const {
  return folder_ / ("journal-" + long_fingerprint(name_of(key) + search));
}

bool TuningCache::has_other_versions(const TuningKey& key) const {
  std::error_code no_folder;
  return std::ranges::any_of(fs::directory_iterator(folder_, no_folder), [&](const Path& file) {
    return file.filename().string().starts_with(stem_of(key));
  });
}

}  // namespace triptych
