// PNG files.
#pragma once

#include "harness/formats/array_file.hpp"

namespace triptych {

inline bool is_png(const Path& path) {
  return extension_of(path) == ".png";
}

// [row][column], with the levels as they are stored. Colour becomes grey.
ArrayFile read_png(const Path& path);
// As read_png(), for files of one size and type, as [file][row][column].
SequenceFile locate_pngs(const std::vector<Path>& paths);

std::string encode_png(std::span<const std::uint8_t> grey, const Extent& size);

// Several images go into NAME-0000.png and so on.
std::vector<Path> png_paths(const Path& path, const Layout& layout);
std::unique_ptr<ArrayWriter> open_png_writer(const Path& path, const Layout& layout,
                                             const GreyScale& grey);

}  // namespace triptych
