// A kernel's source as one text, with the files that it includes in their places. A compiler sees
// only that text, so its hash covers all that is compiled.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "algorithms/common/settings.hpp"
#include "backends/device.hpp"
#include "harness/kernels/definition.hpp"

namespace triptych {

// By the extension. Throws `bad_input` for any other than .cu, .comp and .cpp.
Backend backend_of_source(const Path& path);

class KernelSource {
 public:
  // A header is sought beside the file that includes it, and then in `folders`. Any other is left
  // to the compiler.
  KernelSource(const Path& path, std::vector<Path> folders, Definition& definition);

  [[nodiscard]] const Path& path() const { return files_.front(); }
  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  // It changes with the contents of any of its files, and not with their paths.
  [[nodiscard]] const std::string& contents_hash() const { return contents_; }
  // Whether the code has this name, outside its comments.
  [[nodiscard]] bool mentions(const std::string& name) const { return names_.contains(name); }
  // Whether a macro of this name could change the code.
  [[nodiscard]] bool may_use(const std::string& macro) const {
    return pastes_tokens_ || mentions(macro);
  }

  // With only those macros that it may use, so that the others cause no new compilation.
  [[nodiscard]] std::string text_with(const Settings& macros) const;
  // OpenGL's messages have a number for each file. This puts in their paths.
  [[nodiscard]] std::string name_files_in(const std::string& message) const;

 private:
  void append_file(const Path& path, Definition& definition);
  [[nodiscard]] std::optional<Path> header_in(const std::string& line, const Path& file,
                                              const Definition& definition) const;
  [[nodiscard]] std::string line_marker(std::size_t line, std::size_t file) const;
  void note_names(const std::string& code);

  Backend backend_;
  std::vector<Path> folders_;
  std::vector<Path> files_;
  std::vector<Path> open_files_;  // while they are being appended
  std::string text_;
  std::string contents_;
  std::size_t macro_position_ = 0;  // in a shader, after its #version
  std::set<std::string> names_;
  bool pastes_tokens_ = false;
};

}  // namespace triptych
