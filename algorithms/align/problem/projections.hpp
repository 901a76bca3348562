// References for the user's particles, from a map.
#pragma once

#include <vector>

#include "algorithms/align/problem/views.hpp"
#include "backends/array.hpp"

namespace triptych::align {

// The projections have pixels as large as the voxels, and the solvent at 0. Throws `bad_input`
// unless the voxels are cubes.
Array projections_of(const Array& map, const std::vector<View>& views);

}  // namespace triptych::align
