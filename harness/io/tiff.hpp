// TIFF files of grey pages, and folders of them.
#pragma once

#include "harness/io/array_file.hpp"

namespace triptych {

inline bool is_tiff(const Path& path) {
  return extension_of(path) == ".tif" || extension_of(path) == ".tiff";
}

// [page][row][column], or [row][column] for a single page.
ArrayFile read_tiff(const Path& path);
// The pages of its main series of TIFFs, in the order of their numbers.
ArrayFile read_tiff_series(const Path& folder_or_pattern);

// Of float32, or with `grey` of 8 bits.
std::unique_ptr<ArrayWriter> open_tiff_writer(const Path& path, const Layout& layout,
                                              const GreyScale& grey);

}  // namespace triptych
