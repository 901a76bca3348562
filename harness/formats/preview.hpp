// A preview of an array: up to sixteen evenly spaced images of it side by side, each shrunk to 512
// pixels at most, with its first row on top. Grey runs from the least value to the greatest.
#pragma once

#include "harness/formats/array_file.hpp"

namespace triptych {

std::unique_ptr<ArrayWriter> open_preview_writer(const Path& path, const Layout& layout);

}  // namespace triptych
