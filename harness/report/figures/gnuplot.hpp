// Words of gnuplot's language, and the looks that all figures share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/device.hpp"

namespace triptych::gnuplot {

inline constexpr const char* kNeutralColour = "#444444";
inline constexpr const char* kGrey = "#aaaaaa";  // for published times, and for what is left over

// Within single quotes, gnuplot runs nothing. All text from elsewhere must pass through here.
std::string quote(const std::string& text);

// "#009e73". Without a backend, it is the neutral one.
std::string colour_of(std::optional<Backend> backend);
// One of thirteen that differ from each other, for the parts of a stacked bar.
std::string colour_of_part(std::size_t index);
// "linecolor rgb '#009e73'"
std::string in_colour(const std::string& colour);
// A filled point type; one less is the same shape, hollow.
int point_type(int position);

// Defines `name`, which starts with $, as these rows of data.
std::string data_block(const std::string& name, const std::string& rows);
std::string plot(const std::vector<std::string>& parts);

}  // namespace triptych::gnuplot
