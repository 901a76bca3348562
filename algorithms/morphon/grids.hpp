// The grid that a registration's files lie on.
#pragma once

#include "algorithms/morphon/task.hpp"

namespace triptych::morphon {

// The fixed image's, in two axes or three. Throws `bad_input`, and names both grids, unless the
// moving image and any true field lie on it too. What one image does not say, the other may.
Layout common_grid(const Settings& given, const Inputs& files);

// A volume of one slice, along any axis, is registered as an image.
Extent size_to_register(const Layout& grid);

}  // namespace triptych::morphon
