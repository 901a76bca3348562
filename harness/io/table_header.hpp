// The columns that a line of names stands for: `x`, `"X (µm)"`, `x_nm`, `Trap X position`.
#pragma once

#include <string>
#include <vector>

#include "algorithms/inputs.hpp"

namespace triptych {

// Whether it stands behind # or not.
std::vector<std::string> header_fields(const std::string& line);

// Whether the field names that column, in any unit.
bool names(const std::string& field, const ColumnSpec& column);
// Whatever follows it.
bool starts_with_name(const std::string& field, const ColumnSpec& column);

bool has_unit(const std::string& field);
// What a value under such a field is multiplied by. Throws `bad_input` for a unit that will not do.
double scale_of(const std::string& field, const ColumnSpec& column);

}  // namespace triptych
