// Results that are tables, as text.
#pragma once

#include "harness/formats/array_file.hpp"

namespace triptych {

// Formats one row, without the line break.
using RowFormat = std::function<std::string(std::span<const float> row)>;

std::unique_ptr<ArrayWriter> open_row_writer(const Path& path, const std::string& header,
                                             std::size_t columns, RowFormat format);
std::unique_ptr<ArrayWriter> open_csv_writer(const Path& path,
                                             const std::vector<std::string>& columns);

}  // namespace triptych
