// The numbered images in a folder, such as a scan's projections.
#pragma once

#include <string>
#include <vector>

#include "harness/system/file.hpp"

namespace triptych {

inline constexpr std::int64_t kMaxFilesInSeries = 1'000'000;

struct FileSeries {
  std::vector<Path> paths;  // proj_2 before proj_10
  std::vector<std::string> warnings;

  // "proj_2.tif to proj_10.tif"
  [[nodiscard]] std::string summary() const;
};

// Whether it is a folder, or a pattern such as scan/flat*.tif that is no file's own name.
bool names_a_series(const Path& path);

// TIFFs or PNGs whose names differ only in their numbers form a series. Takes the largest series if
// the other files clearly do not belong to it, like flat and dark fields. Throws `bad_input` if its
// members or their order are ambiguous.
FileSeries find_series(const Path& folder_or_pattern);

// Throws `bad_input` beyond kMaxFilesInSeries.
void require_few_enough_files(std::int64_t count);

}  // namespace triptych
