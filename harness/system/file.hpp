// Files, with every call checked. An error names the path and the system's reason.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "backends/error.hpp"
#include "backends/support/owner.hpp"
#include "harness/system/draft_name.hpp"

namespace triptych {

using Path = std::filesystem::path;

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

inline void close_stream(std::FILE* stream) {
  static_cast<void>(std::fclose(stream));
}
using Stream = Owner<std::FILE*, close_stream>;
using Descriptor = Owner<int, close>;

// "PATH: cannot ACTION: what errno says"
Error file_error(const Path& path, const std::string& action);

// In lower case, with its dot.
std::string extension_of(const Path& path);

class InputFile {
 public:
  explicit InputFile(Path path);

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] std::int64_t position() const { return std::ftell(stream_.get()); }
  [[nodiscard]] std::int64_t bytes_left() const { return size_ - position(); }

  // Throws if the file ends first.
  void read(std::span<std::byte> bytes);
  std::string read_string(std::int64_t length);
  // Returns the line without its LF, CR or CRLF. Stops at 64 KiB, in case the file is not text.
  std::string read_line();
  void skip(std::int64_t bytes);

 private:
  Path path_;
  Stream stream_;
  std::int64_t size_ = 0;
};

// A file that appears whole, on commit(), or not at all. Creating one shows that it can be written.
// One that replaces another takes over its permissions.
class OutputFile : public Interface {
 public:
  explicit OutputFile(Path path);

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  // Replaces the file's first bytes, as the last write before commit().
  void rewrite_start(std::string_view text);
  // For a library that does all the writing itself.
  [[nodiscard]] int descriptor() const { return fileno(stream_.get()); }
  // For a file that will have at least this size. Throws unless the disk has that much room.
  void reserve_room(std::int64_t bytes) const;
  // Syncs to disk. For files that belong together, flush all of them before committing any.
  void flush();
  void commit();

 private:
  Path path_;
  Path target_;  // with any link followed
  DraftName draft_;
  bool nameless_ = false;
  std::int64_t unsent_bytes_ = 0;
  Stream stream_;
};

// Absolute, and with every link followed, even one to a file that is yet to be made.
Path follow_links(const Path& path);

std::string read_file(const Path& path);
// As UTF-8 with line feeds, from UTF-8 or UTF-16 with any line ends. A longer file than `max_bytes`
// is refused unread.
std::string read_text(const Path& path, std::int64_t max_bytes = INT64_MAX);
void write_file(const Path& path, std::string_view contents);
// Throws `bad_input` if they are one file, under whatever names.
void require_other_file(const Path& output, const Path& input);
void make_folder(const Path& path);

// Takes an advisory lock, held while the descriptor lives. Returns nothing if another process still
// holds it after `timeout`. Always succeeds on a file system without locks.
std::optional<Descriptor> lock_folder(const Path& path, std::chrono::seconds timeout);

}  // namespace triptych
