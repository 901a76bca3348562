// BART's pairs of files: NAME.hdr lists the dimensions, fastest first, and NAME.cfl has complex64.
#pragma once

#include "harness/formats/array_file.hpp"

namespace triptych {

// Either file of a pair names it, and so does NAME alone.
bool is_cfl(const Path& path);

// The path of the pair's ".cfl" or ".hdr" file, given either file or their stem. An upper-case
// extension stays upper case.
Path cfl_part(Path path, std::string extension);

// [further dimensions][coil][y][x]. x and y are the first two of the three spatial dimensions that
// are longer than 1. Other dimensions of length 1 are left out.
ArrayFile read_cfl(const Path& path);

// Uses the layout's `bart_axes`. Without them, complex values are taken as [slice][coil][y][x], and
// real values keep their order of axes.
std::unique_ptr<ArrayWriter> open_cfl_writer(const Path& path, const Layout& layout);

}  // namespace triptych
