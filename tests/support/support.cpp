#include "tests/support/support.hpp"

#include <cstdlib>

#include "algorithms/catalogue.hpp"
#include "backends/support/text.hpp"
#include "harness/formats/array_file.hpp"
#include "harness/tables/csv.hpp"

namespace triptych {

namespace fs = std::filesystem;

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string error_reading(const Path& path) {
  return error_of([&] { read_array(path); });
}

const std::vector<Algorithm>& catalogue() {
  static const std::vector<Algorithm> algorithms = all_algorithms();
  return algorithms;
}

std::vector<float> values_of(const Array& array) {
  return {array.values().begin(), array.values().end()};
}

void save_array(const Path& path, const Layout& layout, const std::vector<float>& values) {
  const auto writer = open_writer(path, layout);
  writer->append(values);
  writer->finish();
}

std::vector<float> uint16_values_in(const Path& path) {
  const std::optional<SequenceFile> file = locate_images(path);
  if (!file || !file->read_uint16) return {};
  std::vector<std::uint16_t> samples(file->sequence.layout.count());
  file->read_uint16(0, samples);
  return {samples.begin(), samples.end()};
}

std::vector<std::string> column(const Path& csv, const std::string& name) {
  std::vector<std::string> cells;
  for (const Row& row : read_csv(csv).rows) {
    if (cell(row, "stage") == "compute") cells.push_back(cell(row, name));
  }
  return cells;
}

std::optional<Path> real_data(const std::string& name) {
  const char* folder = std::getenv("TRIPTYCH_DATA");
  if (folder == nullptr || !fs::exists(Path(folder) / name)) return std::nullopt;
  return Path(folder) / name;
}

void InScratchFolder::SetUp() {
  std::string pattern = fs::temp_directory_path() / "triptych-test-XXXXXX";
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  folder_ = pattern;
  previous_ = fs::current_path();
  fs::current_path(folder_);
  setenv("XDG_CACHE_HOME", (folder_ / "cache").c_str(), 1);
}

void InScratchFolder::TearDown() {
  fs::current_path(previous_);
  fs::remove_all(folder_);
}

Path program_path(const std::string& name) {
  return fs::read_symlink(kThisProgram).parent_path() / name;
}

Finished shell(const std::string& script) {
  return run_process({"bash", "-c", "PATH=$0:$PATH; " + script, program_path("")})
      .value_or(Finished{});
}

bool is_installed(const std::string& program) {
  return shell("command -v " + program).status == 0;
}

Finished run_beside(const std::string& program, const std::string& arguments) {
  std::vector<std::string> words = split_words(arguments);
  words.insert(words.begin(), program_path(program));
  return run_process(words).value_or(Finished{.complaints = "there is no " + program});
}

}  // namespace triptych
