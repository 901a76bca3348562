// TIFF files of grey pages.
#pragma once

#include "harness/formats/array_file.hpp"

namespace triptych {

inline bool is_tiff(const Path& path) {
  return extension_of(path) == ".tif" || extension_of(path) == ".tiff";
}

// [page][row][column], or [row][column] for a file of one page.
SequenceFile locate_tiff(const Path& path);
// The pages of all the files in turn, as [page][row][column].
SequenceFile locate_tiff_pages(const std::vector<Path>& paths);

// Writes float32 or the layout's integer type, or 8 bits with `grey`. The layout's spacing is taken
// to be in millimetres.
std::unique_ptr<ArrayWriter> open_tiff_writer(const Path& path, const Layout& layout,
                                              const GreyScale& grey);

}  // namespace triptych
