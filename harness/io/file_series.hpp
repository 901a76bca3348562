// The numbered files in a folder, such as a scan's projections.
#pragma once

#include <string>
#include <vector>

#include "harness/io/file.hpp"

namespace triptych {

struct FileSeries {
  std::vector<Path> paths;  // proj_2 before proj_10
  std::vector<std::string> warnings;

  // "proj_2.tif to proj_10.tif"
  [[nodiscard]] std::string summary() const;
};

// Whether it is a folder, or a pattern such as scan/flat*.tif that is no file's own name.
bool names_a_series(const Path& path);

// Files whose names have the same letters are a series, and the largest is taken, so that flat and
// dark fields may lie beside it. Throws `bad_input` where two are as large, or the order is in
// doubt.
FileSeries find_series(const Path& folder_or_pattern, bool (*is_wanted)(const Path&));

}  // namespace triptych
