// A libFuzzer target for every reader. TRIPTYCH_FUZZ_FILE names the file that each input is saved
// as, and so the reader. Anything but an Error is a fault.
#include <cstdlib>
#include <fstream>

#include "algorithms/align/problem/relion.hpp"
#include "algorithms/catalogue.hpp"
#include "algorithms/hologram/problem/traps.hpp"
#include "harness/formats/array_file.hpp"
#include "harness/formats/microscopy/star_images.hpp"
#include "harness/kernels/user_algorithm.hpp"
#include "harness/results/manifest.hpp"
#include "harness/results/result_table.hpp"
#include "harness/studies/parser/study_file.hpp"

namespace triptych {
namespace {

void attempt(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
}

void read_as_named(const Path& path) {
  static const std::vector<Algorithm> algorithms = all_algorithms();
  const std::string extension = extension_of(path);
  if (extension == ".toml") {
    attempt([&] { parse_study(find_study(path), "quick", algorithms); });
    attempt([&] { load_user_algorithm({path}, algorithms); });
  } else if (extension == ".json") {
    attempt([&] { read_manifest(path.parent_path()); });
  } else if (extension == ".csv") {
    attempt([&] { read_table(path); });
    attempt([&] { read_table(path, hologram::trap_columns()); });
    attempt([&] { ResultTable::read(path); });
  } else if (is_star(path)) {
    attempt([&] { read_array(path); });
    attempt([&] { read_image_columns(path, align::particle_columns()); });
  } else {
    attempt([&] { read_array(path); });
    attempt([&] { locate_images(path); });
  }
}

}  // namespace
}  // namespace triptych

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t count) {
  static const char* const path = std::getenv("TRIPTYCH_FUZZ_FILE");
  if (path == nullptr) std::abort();
  std::ofstream(path, std::ios::binary).write(bytes, static_cast<std::streamsize>(count));
  triptych::read_as_named(path);
  return 0;
}
