// The geometry of a scan that comes from a file: what the file says, and what follows from that.
#pragma once

#include "algorithms/ct/scan_settings.hpp"

namespace triptych::ct {

// The geometry of the input `scan`. Settings that contradict it are `bad_input`.
Geometry geometry_of_file(const Settings& typed, const Inputs& files);

}  // namespace triptych::ct
