// The numbered files in a folder, such as a scan's projections.
#pragma once

#include <string>
#include <vector>

#include "harness/io/file.hpp"

namespace triptych {

struct FileSeries {
  std::vector<Path> paths;  // proj_2 before proj_10
  std::vector<std::string> warnings;
};

// Files whose names have the same letters are a series, and the largest is taken, so that flat and
// dark fields may lie beside it. Throws `bad_input` where two are as large. Hidden files are left
// out.
FileSeries find_series(const Path& folder, bool (*is_wanted)(const Path&));

}  // namespace triptych
