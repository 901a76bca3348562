// Converts a volume file's values to attenuation, and views to the file's axes.
#pragma once

#include <string>
#include <vector>

#include "algorithms/common/inputs.hpp"
#include "algorithms/ct/geometry.hpp"

namespace triptych::raycast {

// With `water`, turns Hounsfield units into attenuation. Without it, throws `bad_input` for a
// volume that seems to be in them. There are no warnings.
std::vector<std::string> calibrate_volume(Array& volume, const Settings& given,
                                          const Inputs& files);

// Expresses a view in the axes of a flipped or rotated volume, so that no voxel has to move.
ct::View in_stored_axes(const ct::View& view, const Placement& placement);

}  // namespace triptych::raycast
