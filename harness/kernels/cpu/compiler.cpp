// A .cpp kernel, compiled into a shared library by the user's own compiler.
#include <cstdlib>

#include "backends/support/text.hpp"
#include "harness/kernels/run/compile_cache.hpp"
#include "harness/kernels/run/launcher.hpp"
#include "harness/system/process.hpp"

namespace triptych {
namespace {

class TemporaryFolder final : public Interface {
 public:
  TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "triptych-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw file_error(path_, "make");
  }
  ~TemporaryFolder() override {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] Path path() const { return path_; }

 private:
  std::string path_;
};

// The compiler and its usual flags, and then `more`.
std::vector<std::string> command_with(const std::vector<std::string>& more) {
  const char* named = std::getenv("CXX");
  std::vector<std::string> words = split_words(named != nullptr ? named : "");
  if (words.empty()) words = {"c++"};
  words.insert(words.end(), {"-std=c++20", "-O3", "-fopenmp", "-march=native", "-fPIC"});
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Finished run_compiler(const std::vector<std::string>& command) {
  if (std::optional<Finished> finished = run_process(command)) return *finished;
  throw unsupported("there is no compiler '" + command.front() +
                    "'; install g++, or name one in CXX");
}

// Its own macros tell the compiler's version, and what "native" means on this processor.
const std::string& compiler_identity() {
  static const std::string macros =
      run_compiler(command_with({"-E", "-dM", "-x", "c++", "/dev/null"})).output;
  return macros;
}

// The variables through which a compiler finds headers and libraries.
std::string search_paths() {
  std::string all;
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    if (const char* folders = std::getenv(name))
      all += std::string(name) + folders + std::filesystem::current_path().string();
  }
  return all;
}

// The headers in a rule for `make`, where a backslash keeps a space in a name, and any files among
// the flags.
std::vector<Path> dependencies_of(const std::string& rule, const std::vector<std::string>& flags,
                                  const Path& own_folder) {
  std::vector<std::string> words = split_words(replace_all(rule, "\\ ", "\1"));
  words.insert(words.end(), flags.begin(), flags.end());
  std::vector<Path> files;
  for (const std::string& word : words) {
    const Path path = replace_all(word, "\1", " ");
    if (std::error_code unknown; is_regular_file(path, unknown) && path.parent_path() != own_folder)
      files.push_back(path);
  }
  return files;
}

}  // namespace

// -Bsymbolic keeps the kernel's functions from being taken for any of this program's.
Path compile_for_cpu(const Build& build) {
  const std::string text = build.source->text_with(build.macros);
  return compile_once(
      {compiler_identity(), search_paths(), join(command_with(build.flags), " "), text}, [&] {
        const TemporaryFolder folder;
        const Path source = folder.path() / "kernel.cpp";
        const Path library = folder.path() / "kernel.so";
        const Path rule = folder.path() / "kernel.d";
        write_file(source, text);
        std::vector<std::string> words{
            "-shared", "-Wl,-Bsymbolic,-z,defs", "-MD", "-MF", rule, source, "-o", library};
        words.insert(words.end(), build.flags.begin(), build.flags.end());
        const Finished finished = run_compiler(command_with(words));
        if (finished.status != 0) throw compile_error(build.source->path(), finished.complaints);
        return Compiled{read_file(library),
                        dependencies_of(read_file(rule), build.flags, folder.path())};
      });
}

}  // namespace triptych
