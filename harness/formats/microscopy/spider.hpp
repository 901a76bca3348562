// SPIDER images, stacks and volumes: Frank et al. (1996), doi:10.1006/jsbi.1996.0030.
#pragma once

#include "harness/formats/binary/raw_array.hpp"

namespace triptych {

// .spi, .spider, .stk, .vol or .xmp.
bool is_named_spider(const Path& path);
// SPIDER names its files for the project, with any extension.
bool looks_like_spider(const Path& path);

RawArray locate_spider(const Path& path);

// A stack is written as one, and so is any .stk.
std::unique_ptr<ArrayWriter> open_spider_writer(const Path& path, const Layout& layout);

}  // namespace triptych
