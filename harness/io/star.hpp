// A table of particles' poses, from SPIDER's convention into RELION 3.1's STAR file.
#pragma once

#include "harness/io/array_file.hpp"

namespace triptych {

// The images that the table has a row for each of.
struct ImageStack {
  std::string path;  // empty if they are in no file
  Layout layout;
};

using Warn = std::function<void(const std::string&)>;

// The columns must be particle, reference, mirror, angle, shift_x, shift_y and score.
std::unique_ptr<ArrayWriter> open_star_writer(const Path& path,
                                              const std::vector<std::string>& columns,
                                              const ImageStack& images, const Warn& warn);

}  // namespace triptych
