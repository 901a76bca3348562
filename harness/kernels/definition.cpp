#include "harness/kernels/definition.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "backends/support/text.hpp"
#include "harness/system/fingerprint.hpp"

namespace triptych {
namespace {

constexpr std::int64_t kMaxSourceBytes = std::int64_t{1} << 20;
constexpr const char* kIndexFile = "definition.json";

}  // namespace

// NOLINTBEGIN(misc-const-correctness): the variable is the library's.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Definition, algorithm, kernels, defines, where,
                                                sources, data, compiler)
// NOLINTEND(misc-const-correctness)

bool Definition::has_user_files() const {
  return names_problem_file(algorithm) || !kernels.empty() || !defines.empty() || !where.empty();
}

Path Definition::shortened(const Path& path) const {
  const Path normal = path.lexically_normal();
  if (is_frozen) return sources.contains(path) || data.contains(path) ? path : normal;
  std::error_code unknown;
  return exists(path, unknown) && !equivalent(path, normal, unknown) ? path : normal;
}

bool Definition::has_source(const Path& path) const {
  std::error_code unknown;
  return sources.contains(path) || (!is_frozen && is_regular_file(path, unknown));
}

const std::string& Definition::source(const Path& path) {
  if (!sources.contains(path)) {
    if (is_frozen) throw bad_input(path.string() + ": no copy of it was kept");
    sources.emplace(path, read_text(path, kMaxSourceBytes));
  }
  return sources.at(path);
}

void Definition::add_data(const Path& path) {
  if (!is_frozen) data[path] = long_fingerprint(read_file(path));
}

std::vector<Path> Definition::paths() const {
  std::vector<Path> all;
  for (const auto& [path, text] : sources) all.emplace_back(path);
  for (const auto& [path, print] : data) all.emplace_back(path);
  return all;
}

bool names_problem_file(const std::string& algorithm) {
  return extension_of(algorithm) == ".toml" || algorithm.find('/') != std::string::npos;
}

// CBOR, unlike JSON's text, keeps any bytes.
std::string pack(const Definition& definition) {
  std::string packed;
  nlohmann::json::to_cbor(definition, packed);
  return packed;
}

Definition unpack(const std::string& packed) {
  Definition definition = nlohmann::json::from_cbor(packed);
  definition.is_frozen = true;
  return definition;
}

std::string hash_of_definition(const std::string& packed) {
  return packed.empty() ? "" : long_fingerprint(packed).substr(0, 12);
}

// In the index, each source's text gives way to the name of its copy.
void save_definition(const Definition& definition, const Path& folder) {
  make_folder(folder);
  Definition index = definition;
  std::vector<std::string> names{kIndexFile};
  for (auto& [path, text] : index.sources) {
    std::string name = Path(path).filename();
    while (contains(names, name)) name = fmt::format("{}-{}", names.size(), name);
    write_file(folder / name, text);
    names.push_back(name);
    text = name;
  }
  const auto lenient = nlohmann::json::error_handler_t::replace;  // A path need not be UTF-8.
  write_file(folder / kIndexFile, nlohmann::json(index).dump(2, ' ', false, lenient) + "\n");
}

Definition read_definition(const Path& folder) {
  const Path index = folder / kIndexFile;
  Definition definition;
  try {
    definition = nlohmann::json::parse(read_text(index));
  } catch (const nlohmann::json::exception& error) {
    throw bad_input(fmt::format("{}: it is damaged: {}", index.string(), error.what()));
  }
  for (auto& [path, copy] : definition.sources)
    copy = read_text(folder / Path(copy).filename(), kMaxSourceBytes);
  definition.is_frozen = true;
  return definition;
}

}  // namespace triptych
