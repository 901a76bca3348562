// Writers that change each of an image's vectors on its way to another writer.
#pragma once

#include "harness/formats/array_file.hpp"

namespace triptych {

// From pixels to the layout's physical space, if they are not there already.
std::unique_ptr<ArrayWriter> in_physical_units(const Layout& layout,
                                               std::unique_ptr<ArrayWriter> next);
// To their lengths.
std::unique_ptr<ArrayWriter> as_lengths(const Layout& layout, std::unique_ptr<ArrayWriter> next);

}  // namespace triptych
