#include "harness/formats/images/tiff_handle.hpp"

#include <fcntl.h>

#include <array>
#include <cstdarg>

namespace triptych {
namespace {

constexpr int kHandled = 1;

// Keeps only the first error, which is the cause.
__attribute__((format(printf, 4, 0))) int keep_error(TIFF* /*tiff*/, void* kept,
                                                     const char* /*module*/, const char* format,
                                                     va_list arguments) {
  std::array<char, 256> text{};
  static_cast<void>(std::vsnprintf(text.data(), text.size(), format, arguments));
  if (auto& error_message = *static_cast<std::string*>(kept); error_message.empty())
    error_message = text.data();
  return kHandled;
}

// libtiff warns of harmless things, such as a vendor's private tags.
int drop_warning(TIFF* /*tiff*/, void* /*kept*/, const char* /*module*/, const char* /*format*/,
                 va_list /*arguments*/) {
  return kHandled;
}

}  // namespace

// "m" keeps libtiff from mapping the file, which would hold its values in memory twice.
TiffHandle::TiffHandle(Path path) : path_(std::move(path)) {
  const InputFile must_be_readable(path_);
  *tiff_.receive() = TIFFOpenExt(path_.c_str(), "rm", listening().get());
  require(get() != nullptr);
}

TiffHandle::TiffHandle(Path path, int descriptor, const char* mode)
    : path_(std::move(path)), writing_(true) {
  const int own = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  *tiff_.receive() = TIFFFdOpenExt(own, path_.c_str(), mode, listening().get());
  require(get() != nullptr);
}

void TiffHandle::require(bool succeeded) const {
  if (succeeded) return;
  if (writing_) throw file_error(path_, "write");
  throw bad_input(path_.string() + ": damaged, or not a TIFF that can be read: " + error_message_);
}

TiffHandle::OpenOptions TiffHandle::listening() {
  OpenOptions options(TIFFOpenOptionsAlloc());
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, &error_message_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), drop_warning, nullptr);
  return options;
}

}  // namespace triptych
