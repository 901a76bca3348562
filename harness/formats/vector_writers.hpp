// Writers that change each of an image's vectors on its way to another writer.
#pragma once

#include "harness/formats/array_file.hpp"

namespace triptych {

// Converts vectors from pixels to the layout's physical space, unless they are in it already.
std::unique_ptr<ArrayWriter> in_physical_units(const Layout& layout,
                                               std::unique_ptr<ArrayWriter> next);
// Replaces each vector with its length.
std::unique_ptr<ArrayWriter> as_lengths(const Layout& layout, std::unique_ptr<ArrayWriter> next);

}  // namespace triptych
