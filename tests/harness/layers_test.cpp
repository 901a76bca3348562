// The source keeps to docs/architecture.md.
#include "backends/support/text.hpp"
#include "tests/support/support.hpp"

namespace triptych {
namespace {

// From the top down.
constexpr std::array kLayers{"harness/cli/",     "harness/python/",  "harness/live/",
                             "harness/runner/",  "harness/worker/",  "harness/report/",
                             "harness/tune/",    "harness/results/", "harness/studies/",
                             "harness/measure/", "harness/kernels/", "harness/cases/",
                             "harness/formats/", "harness/tables/",  "harness/system/",
                             "algorithms/",      "backends/"};

std::ptrdiff_t depth_of(std::string_view path) {
  const auto holds_it = [&](const char* layer) { return path.starts_with(layer); };
  return std::ranges::find_if(kLayers, holds_it) - kLayers.begin();
}

void for_each_line(const std::string& layer,
                   const std::function<void(const Path&, const std::string&)>& look) {
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(Path(TRIPTYCH_ROOT) / layer)) {
    if (!contains(std::array{".cpp", ".hpp", ".cu", ".cuh"}, extension_of(entry))) continue;
    for (const std::string& line : split(read_file(entry), '\n')) look(entry, line);
  }
}

TEST(Layers, IncludeOnlyWhatLiesBelowThem) {
  for (const char* layer : kLayers) {
    for_each_line(layer, [&](const Path& file, const std::string& line) {
      if (!line.starts_with("#include \"")) return;
      EXPECT_GE(depth_of(split(line, '"').at(1)), depth_of(layer)) << file << ": " << line;
    });
  }
}

TEST(Layers, BelowTheCommandLineNeitherPrintNorSpellAFlag) {
  for (const char* layer : std::span(kLayers).subspan(1)) {
    for_each_line(layer, [](const Path& file, const std::string& line) {
      const std::size_t dashes = line.find("--", line.find('"'));
      const bool spells_flag = dashes < line.rfind('"') && std::islower(line[dashes + 2]) != 0;
      EXPECT_FALSE(spells_flag || line.find("fmt::print") != std::string::npos)
          << file << ": " << line;
    });
  }
}

}  // namespace

}  // namespace triptych
