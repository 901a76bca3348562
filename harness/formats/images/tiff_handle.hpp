// An open TIFF, whose faults become errors that name the file.
#pragma once

#include <tiffio.h>

#include <string>

#include "harness/system/file.hpp"

namespace triptych {

class TiffHandle : public Interface {
 public:
  // For reading.
  explicit TiffHandle(Path path);
  // For writing to a file that is open already, in one of libtiff's modes.
  TiffHandle(Path path, int descriptor, const char* mode);

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }
  [[nodiscard]] const Path& path() const { return path_; }

  // Throws, with libtiff's error message, unless `succeeded`.
  void require(bool succeeded) const;
  [[nodiscard]] bool has_error() const { return !error_message_.empty(); }

  // The tag's value on the current page, or its default, or else zero.
  template <class Value>
  [[nodiscard]] Value field(ttag_t tag) const {
    Value value{};
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

 private:
  using OpenOptions = Owner<TIFFOpenOptions*, TIFFOpenOptionsFree>;

  OpenOptions listening();

  Path path_;
  bool writing_ = false;
  std::string error_message_;
  Owner<TIFF*, TIFFClose> tiff_;
};

}  // namespace triptych
