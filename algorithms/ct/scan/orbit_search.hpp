// What a scan's own data say of its orbit: how far and which way it turns, and about which column.
#pragma once

#include "algorithms/ct/scan/scan_values.hpp"
#include "algorithms/ct/scan_settings.hpp"

namespace triptych::ct {

struct FoundOrbit {
  Settings settings;  // `arc` and `offset-u`, if not given and not the defaults
  std::vector<std::string> findings;
};

// `assumed` is the geometry of `given` with the defaults. Throws `bad_input` where the data
// contradict what was given, or cannot supply what was not.
FoundOrbit search_orbit(const Geometry& assumed, const Settings& given, const ScanValues& scan);

}  // namespace triptych::ct
