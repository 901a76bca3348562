// Results that are tables, as text.
#pragma once

#include "harness/io/array_file.hpp"

namespace triptych {

std::unique_ptr<ArrayWriter> open_csv_writer(const Path& path,
                                             const std::vector<std::string>& columns);

// The images that a table has a row for each of.
struct ImageStack {
  std::string path;  // empty if they are in no file
  Layout layout;
};

// RELION 3.1's particle table, from the columns particle, reference, mirror, angle, shift_x,
// shift_y and score, with a transform as SPIDER has it.
std::unique_ptr<ArrayWriter> open_star_writer(const Path& path,
                                              const std::vector<std::string>& columns,
                                              const ImageStack& images,
                                              const std::function<void(const std::string&)>& warn);

}  // namespace triptych
