// What FDK asks of a scan: one orbit, from which every line through the volume was measured.
#pragma once

#include <string>
#include <vector>

#include "algorithms/fdk/options.hpp"

namespace triptych::fdk {

// Throws `bad_input`, naming the first view that is too far from the first one's orbit.
void require_near_orbit(const ct::Scan& scan);

// Throws `bad_input` if so many lines are missing that the volume would be wrong.
void require_all_lines(const Options& options);

// Warnings about lines that the scan does not measure.
std::vector<std::string> warnings_about(const Options& options);

}  // namespace triptych::fdk
