#include "harness/io/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <iconv.h>
#include <sys/file.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <thread>

#include "algorithms/text.hpp"
#include "backends/extent.hpp"
#include "backends/host_memory.hpp"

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

Path follow_links(const Path& path) {
  std::error_code unresolved;
  const Path target = fs::weakly_canonical(fs::absolute(path), unresolved);
  return unresolved ? path : target;
}

}  // namespace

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

std::int64_t InputFile::bytes_left() const {
  return size_ - std::ftell(stream_.get());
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
    if (letter == EOF || letter == '\n') break;
    line += static_cast<char>(letter);
  }
  return line;
}

void InputFile::skip(std::int64_t bytes) {
  if (std::fseek(stream_.get(), bytes, SEEK_CUR) != 0) throw file_error(path_, "seek");
}

OutputFile::OutputFile(Path path)
    : path_(std::move(path)),
      target_(follow_links(path_)),
      draft_(target_.parent_path() /
             fmt::format(".{}.{}.part", target_.filename().string(), getpid())) {
  std::error_code unknown;
  if (fs::exists(target_, unknown)) {
    if (!fs::is_regular_file(target_)) throw bad_input(path_.string() + ": not a regular file");
    if (access(target_.c_str(), W_OK) != 0) throw file_error(path_, "replace");
  }
  // Where the file system has nameless files, not even a killed process leaves a draft behind.
  const int nameless = open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  nameless_ = nameless >= 0;
  stream_ = Stream(nameless_ ? fdopen(nameless, "wb") : std::fopen(draft_.c_str(), "w+be"));
  if (stream_.get() == nullptr) throw file_error(path_, "create");
}

OutputFile::~OutputFile() {
  unlink(draft_.c_str());
}

void OutputFile::write(std::span<const std::byte> bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) {
    throw file_error(path_, "write");
  }
}

void OutputFile::rewrite_start(std::string_view text) {
  if (std::fseek(stream_.get(), 0, SEEK_SET) != 0) throw file_error(path_, "write");
  write(text);
}

void OutputFile::require_room(std::int64_t bytes) const {
  std::error_code unknown;
  const fs::space_info space = fs::space(target_.parent_path(), unknown);
  const auto free = static_cast<std::int64_t>(space.available);
  if (unknown || space.capacity == 0 || bytes <= free) return;
  throw bad_input(fmt::format("{}: it needs {}, and the disk has {} free", path_.string(),
                              format_bytes(bytes), format_bytes(free)));
}

void OutputFile::commit() {
  if (std::fflush(stream_.get()) != 0 || fsync(descriptor()) != 0) throw file_error(path_, "write");
  if (nameless_) {
    unlink(draft_.c_str());  // A killed process may have had the same number.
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

std::string read_text(const Path& path) {
  std::string text = read_file(path);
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

std::optional<Descriptor> lock_folder(const Path& path, std::chrono::seconds patience) {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.get() < 0) throw file_error(path, "open");
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (std::chrono::steady_clock::now() > deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return folder;
}

}  // namespace triptych
