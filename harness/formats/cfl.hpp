// BART's pairs of files: NAME.hdr lists the dimensions, fastest first, and NAME.cfl has complex64.
#pragma once

#include "harness/formats/array_file.hpp"

namespace triptych {

// Either file of a pair names it, and so does NAME alone.
bool is_cfl(const Path& path);

// The pair's ".cfl" or ".hdr", from the name of either or their stem, and in capitals if that is.
Path cfl_part(Path path, std::string extension);

// [further dimensions][coil][y][x]. x and y are the first two of the three spatial dimensions that
// are longer than 1. Other dimensions of length 1 are left out.
ArrayFile read_cfl(const Path& path);

// With the layout's `bart_axes`. Without, complex values are taken for [slice][coil][y][x], and
// real ones have their axes in order.
std::unique_ptr<ArrayWriter> open_cfl_writer(const Path& path, const Layout& layout);

}  // namespace triptych
