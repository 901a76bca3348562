// ITK's MetaImage format: a text header, and the values after it (.mha) or beside it (.mhd).
#pragma once

#include "harness/formats/array_file.hpp"
#include "harness/formats/binary/raw_array.hpp"

namespace triptych {

ArrayFile read_metaimage(const Path& path);
// Nothing unless plain binary values of one channel lie in one file.
std::optional<RawArray> locate_metaimage(const Path& path);
std::unique_ptr<ArrayWriter> open_metaimage_writer(const Path& path, const Layout& layout,
                                                   Compression compression);

}  // namespace triptych
