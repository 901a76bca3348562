// TIFF files of grey pages, and folders of them.
#pragma once

#include "harness/io/array_file.hpp"

namespace triptych {

inline bool is_tiff(const Path& path) {
  return extension_of(path) == ".tif" || extension_of(path) == ".tiff";
}

// [page][row][column], or [row][column] for a file of one page. Of a folder or pattern, it is the
// pages of its main series of TIFFs, in the order of their numbers.
SequenceFile locate_tiff(const Path& path);

// Of float32 or the layout's integer type, or with `grey` of 8 bits.
std::unique_ptr<ArrayWriter> open_tiff_writer(const Path& path, const Layout& layout,
                                              const GreyScale& grey);

}  // namespace triptych
