#include "harness/system/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <iconv.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <thread>

#include "backends/extent.hpp"
#include "backends/support/host_memory.hpp"
#include "backends/support/text.hpp"

namespace triptych {
namespace {

namespace fs = std::filesystem;

std::string from_utf16(std::string bytes, const Path& path) {
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t from_left = bytes.size();
  std::size_t to_left = text.size();
  const Owner<iconv_t, iconv_close> converter(iconv_open("UTF-8", "UTF-16"));
  iconv(converter.get(), &from, &from_left, &to, &to_left);
  if (from_left > 0) throw file_error(path, "read it as UTF-16");
  text.resize(text.size() - to_left);
  return text;
}

// Copies owner, group, ACL and mode, as far as allowed. Only root can change a file's owner.
void copy_permissions(const Path& from, int to) {
  struct stat old{};
  if (stat(from.c_str(), &old) != 0) return;
  const bool same_group = fchown(to, old.st_uid, old.st_gid) == 0 ||
                          fchown(to, static_cast<uid_t>(-1), old.st_gid) == 0;
  constexpr const char* kAcl = "system.posix_acl_access";
  std::vector<char> acl(1 << 16);
  const ssize_t length = getxattr(from.c_str(), kAcl, acl.data(), acl.size());
  if (length > 0) {
    fsetxattr(to, kAcl, acl.data(), length, 0);
  } else {
    fremovexattr(to, kAcl);  // The file may have inherited the folder's ACL.
  }
  // If the group changes, it gets only the permissions that "others" had.
  const mode_t group = same_group ? old.st_mode & S_IRWXG : (old.st_mode & S_IRWXO) << 3;
  fchmod(to, (old.st_mode & (S_IRWXU | S_IRWXO)) | group);
}

}  // namespace

Path follow_links(const Path& path) {
  constexpr int kMaxLinks = 40;  // as in the kernel
  std::error_code unresolved;
  Path target = fs::absolute(path);
  for (int link = 0; link < kMaxLinks && fs::is_symlink(target, unresolved); ++link)
    target = target.parent_path() / fs::read_symlink(target);
  const Path plain = fs::weakly_canonical(target, unresolved);
  return unresolved ? target : plain;
}

Error file_error(const Path& path, const std::string& action) {
  const bool system_at_fault = contains(std::array{ENOSPC, EDQUOT, EFBIG, EIO}, errno);
  const std::string reason = std::generic_category().message(errno);
  return {system_at_fault ? Error::Kind::failure : Error::Kind::bad_input,
          fmt::format("{}: cannot {}: {}", path.string(), action, reason)};
}

std::string extension_of(const Path& path) {
  return to_lower(path.extension().string());
}

InputFile::InputFile(Path path)
    : path_(std::move(path)), stream_(std::fopen(path_.c_str(), "rbe")) {
  if (stream_.get() == nullptr) throw file_error(path_, "open");
  if (!fs::is_regular_file(path_)) throw bad_input(path_.string() + ": not a regular file");
  size_ = static_cast<std::int64_t>(fs::file_size(path_));
}

void InputFile::read(std::span<std::byte> bytes) {
  if (std::fread(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size()) return;
  if (std::ferror(stream_.get()) != 0) throw file_error(path_, "read");
  throw bad_input(path_.string() + ": the file ends too early");
}

std::string InputFile::read_string(std::int64_t length) {
  if (length > bytes_left()) throw bad_input(path_.string() + ": the file ends too early");
  require_host_memory(length, path_.string());
  std::string text(length, '\0');
  read(std::as_writable_bytes(std::span(text)));
  return text;
}

std::string InputFile::read_line() {
  std::string line;
  while (line.size() < 65536) {
    const int letter = std::fgetc(stream_.get());
    if (letter == '\r') {
      const int next = std::fgetc(stream_.get());
      if (next != '\n') static_cast<void>(std::ungetc(next, stream_.get()));
    }
    if (letter == EOF || letter == '\n' || letter == '\r') break;
    line += static_cast<char>(letter);
  }
  return line;
}

void InputFile::skip(std::int64_t bytes) {
  if (std::fseek(stream_.get(), bytes, SEEK_CUR) != 0) throw file_error(path_, "seek");
}

OutputFile::OutputFile(Path path)
    : path_(std::move(path)), target_(follow_links(path_)), draft_(target_.parent_path()) {
  struct stat old{};
  if (stat(target_.c_str(), &old) == 0) {
    if (!S_ISREG(old.st_mode)) throw bad_input(path_.string() + ": not a regular file");
    if (access(target_.c_str(), W_OK) != 0) throw file_error(path_, "replace");
  } else if (errno != ENOENT) {
    throw file_error(path_, "create");
  }
  // Where the file system has nameless files, not even a killed process leaves a draft behind.
  const int nameless = open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  nameless_ = nameless >= 0;
  stream_ = Stream(nameless_ ? fdopen(nameless, "wb") : std::fopen(draft_.c_str(), "w+bex"));
  if (stream_.get() == nullptr) throw file_error(path_, "create");
  copy_permissions(target_, descriptor());
}

void OutputFile::write(std::span<const std::byte> bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) {
    throw file_error(path_, "write");
  }
  unsent_bytes_ += std::ssize(bytes);
  if (unsent_bytes_ < 8 * kMebibyte) return;
  // The disk starts now, and works beside the program. Any error shows in flush().
  sync_file_range(descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
  unsent_bytes_ = 0;
}

void OutputFile::rewrite_start(std::string_view text) {
  if (std::fseek(stream_.get(), 0, SEEK_SET) != 0) throw file_error(path_, "write");
  write(text);
}

void OutputFile::reserve_room(std::int64_t bytes) const {
  std::error_code unknown;
  const fs::space_info space = fs::space(target_.parent_path(), unknown);
  const auto free = static_cast<std::int64_t>(space.available);
  if (!unknown && space.capacity != 0 && bytes > free) {
    throw bad_input(fmt::format("{}: it needs {}, and the disk has {} free", path_.string(),
                                format_bytes(bytes), format_bytes(free)));
  }
  // This only makes writing faster, and not every file system can do it.
  fallocate(descriptor(), FALLOC_FL_KEEP_SIZE, 0, bytes);
}

void OutputFile::flush() {
  if (std::fflush(stream_.get()) != 0 || fsync(descriptor()) != 0) throw file_error(path_, "write");
}

void OutputFile::commit() {
  flush();
  if (nameless_) {
    const std::string handle = fmt::format("/proc/self/fd/{}", descriptor());
    if (linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      throw file_error(path_, "create");
    }
  }
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) throw file_error(path_, "replace");
}

std::string read_file(const Path& path) {
  InputFile file(path);
  return file.read_string(file.bytes_left());
}

std::string read_text(const Path& path, std::int64_t max_bytes) {
  InputFile file(path);
  if (file.bytes_left() > max_bytes) {
    throw bad_input(fmt::format("{}: it has {}, and the limit for such a text is {}", path.string(),
                                format_bytes(file.bytes_left()), format_bytes(max_bytes)));
  }
  std::string text = file.read_string(file.bytes_left());
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) text = from_utf16(text, path);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.find('\0') != std::string::npos) {
    throw bad_input(path.string() + ": not text, nor named as an array, such as .npy or .tif");
  }
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

void write_file(const Path& path, std::string_view contents) {
  OutputFile file(path);
  file.write(contents);
  file.commit();
}

void require_other_file(const Path& output, const Path& input) {
  if (std::error_code unknown; !equivalent(output, input, unknown)) return;
  throw bad_input(output.string() + ": this would overwrite an input; name another output");
}

void make_folder(const Path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (!error) return;
  throw bad_input(fmt::format("{}: cannot make this folder: {}", path.string(), error.message()));
}

std::optional<Descriptor> lock_folder(const Path& path, std::chrono::seconds timeout) {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.get() < 0) throw file_error(path, "open");
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (std::chrono::steady_clock::now() > deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return folder;
}

}  // namespace triptych
