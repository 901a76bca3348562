// A table with a row for each image of an input, as a STAR file for RELION.
#pragma once

#include <string>

#include "algorithms/common/presentation.hpp"
#include "harness/formats/array_file.hpp"

namespace triptych {

struct ListedInput {
  std::string path;  // empty if the images are synthetic
  Layout layout;
};

// Each row has `row_size` values. Images that came from a STAR file keep its tables and other
// columns. Throws `bad_input` for images that RELION cannot read.
std::unique_ptr<ArrayWriter> open_star_writer(const Path& path, const ListedInput& images,
                                              const ImageColumns& columns, std::size_t row_size);

}  // namespace triptych
