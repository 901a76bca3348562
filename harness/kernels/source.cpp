#include "harness/kernels/source.hpp"

#include <fmt/core.h>

#include <regex>

#include "backends/support/text.hpp"
#include "harness/system/fingerprint.hpp"

namespace triptych {
namespace {

constexpr const char* kGivenPrefix = "TRIPTYCH_GIVES_";
constexpr std::size_t kMaxTextBytes = std::size_t{8} << 20;

// The same lines, with spaces in place of the comments.
std::string without_comments(std::string text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    if (rest.starts_with('"')) {
      at = std::min(text.find_first_of("\"\n", at + 1), text.size());
    } else if (rest.starts_with("//") || rest.starts_with("/*")) {
      const std::size_t close = rest[1] == '/' ? rest.find('\n') : rest.find("*/", 2);
      const std::size_t length = std::min(close, rest.size()) + (rest[1] == '/' ? 0 : 2);
      for (char& letter : std::span(text).subspan(at, std::min(length, rest.size()))) {
        if (letter != '\n') letter = ' ';
      }
    }
  }
  return text;
}

// What follows the word in a line such as "#  include <x>", or nothing for any other line.
std::optional<std::string> after_directive(const std::string& line, const std::string& word) {
  const std::string text = trim(line);
  if (!text.starts_with('#')) return std::nullopt;
  const std::string directive = trim(text.substr(1));
  return directive.starts_with(word) ? std::optional(trim(directive.substr(word.size())))
                                     : std::nullopt;
}

// A branch that is skipped takes the #line after any include with it.
bool ends_branch(const std::string& line) {
  const bool is_whole = !line.ends_with('\\');
  return is_whole && (after_directive(line, "el") || after_directive(line, "endif"));
}

// C only warns of a macro that is defined again, and every candidate would then be the same code.
// `definition` is what follows #define, and `marker` is the #line of that line.
std::string guard_against_redefining(const std::string& definition, const std::string& marker) {
  const std::string name = definition.substr(0, definition.find_first_of(" \t(\\"));
  return fmt::format(
      "#ifdef {0}{1}\n{2}#error Triptych sets {1}, so remove this definition or guard it with "
      "ifndef\n#endif\n{2}",
      kGivenPrefix, name, marker);
}

std::string as_c_string(const std::string& text) {
  const std::string escaped = replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"");
  return '"' + replace_all(escaped, "\n", "\\n") + '"';
}

}  // namespace

Backend backend_of_source(const Path& path) {
  if (extension_of(path) == ".cu") return Backend::cuda;
  if (extension_of(path) == ".comp") return Backend::gl;
  if (extension_of(path) == ".cpp") return Backend::cpu;
  throw bad_input(path.string() +
                  ": a kernel's file ends in .cu for cuda, .comp for gl or .cpp for cpu");
}

KernelSource::KernelSource(const Path& path, std::vector<Path> folders, Definition& definition)
    : backend_(backend_of_source(path)), folders_(std::move(folders)) {
  append_file(path, definition);
  if (backend_ == Backend::gl && macro_position_ == 0) {
    throw bad_input(path.string() +
                    ": line 1: a shader starts with its version, such as #version 450");
  }
}

// A generated guard stands in for `#pragma once`, which means nothing once files are joined.
void KernelSource::append_file(const Path& path, Definition& definition) {
  add_once(files_, path);
  const std::size_t file = std::ranges::find(files_, path) - files_.begin();
  const std::vector<std::string> lines = split(definition.source(path), '\n');
  const std::vector<std::string> code = split(without_comments(definition.source(path)), '\n');
  std::string ending;
  open_files_.push_back(path);
  contents_ += long_fingerprint(definition.source(path));
  if (file > 0 || backend_ != Backend::gl) text_ += line_marker(1, file);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (const std::optional<Path> header = header_in(code[line], path, definition)) {
      if (!contains(open_files_, *header)) append_file(*header, definition);
      text_ += line_marker(line + 2, file);
    } else if (after_directive(code[line], "pragma") == "once") {
      text_ += fmt::format("#ifndef TRIPTYCH_FILE_{0}\n#define TRIPTYCH_FILE_{0}\n{1}", file,
                           line_marker(line + 2, file));
      ending += "#endif\n";
    } else if (macro_position_ == 0 && after_directive(code[line], "version")) {
      text_ += lines[line] + '\n';
      macro_position_ = text_.size();
      text_ += line_marker(line + 2, file);
    } else {
      if (const auto define = after_directive(code[line], "define"))
        text_ += guard_against_redefining(*define, line_marker(line + 1, file));
      note_names(code[line]);
      text_ += lines[line] + '\n';
      if (ends_branch(code[line])) text_ += line_marker(line + 2, file);
    }
  }
  text_ += ending;
  open_files_.pop_back();
  if (text_.size() > kMaxTextBytes)
    throw bad_input(this->path().string() + ": with its includes, it is over the limit of 8 MiB");
}

std::optional<Path> KernelSource::header_in(const std::string& line, const Path& file,
                                            const Definition& definition) const {
  const std::string quoted = after_directive(line, "include").value_or("");
  if (quoted.size() < 3) return std::nullopt;
  std::vector<Path> folders = folders_;
  if (quoted.starts_with('"')) folders.insert(folders.begin(), file.parent_path());
  for (const Path& folder : folders) {
    Path header = definition.shortened(folder / quoted.substr(1, quoted.size() - 2));
    if (definition.has_source(header)) return header;
  }
  return std::nullopt;
}

std::string KernelSource::line_marker(std::size_t line, std::size_t file) const {
  return fmt::format("#line {} {}\n", line,
                     backend_ == Backend::gl ? std::to_string(file) : as_c_string(files_[file]));
}

void KernelSource::note_names(const std::string& code) {
  std::string spaced = code;
  std::ranges::replace_if(
      spaced, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, ' ');
  for (const std::string& word : split_words(spaced)) names_.insert(word);
  pastes_tokens_ |= code.find("##") != std::string::npos;
}

std::string KernelSource::text_with(const Settings& macros) const {
  std::string defines;
  for (const auto& [name, value] : macros.values()) {
    if (may_use(name))
      defines += fmt::format("#define {0} {1}\n#define {2}{0}\n", name, value, kGivenPrefix);
  }
  return std::string(text_).insert(macro_position_, defines);
}

// Mesa writes a file and a line as "0:12(5):", NVIDIA as "0(12) :", and AMD as "0:12:".
std::string KernelSource::name_files_in(const std::string& message) const {
  const std::regex place(R"((^|\s)(\d{1,4})(?::(\d+)(?:\(\d+\))?|\((\d+)\) ?):)");
  std::vector<std::string> lines = split(message, '\n');
  for (std::string& line : lines) {
    std::smatch found;
    if (!std::regex_search(line, found, place) || std::stoul(found[2]) >= files_.size()) continue;
    line = fmt::format("{}{}{}:{}{}:{}", found.prefix().str(), found.str(1),
                       files_[std::stoul(found[2])].string(), found.str(3), found.str(4),
                       found.suffix().str());
  }
  return join(lines, "\n");
}

}  // namespace triptych
