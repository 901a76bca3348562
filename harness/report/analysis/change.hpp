// Whether a time has changed, beyond what noise can explain.
#pragma once

#include <string>
#include <vector>

#include "harness/results/reading.hpp"

namespace triptych {

enum class Change : std::uint8_t {
  faster,
  slower,
  same,
  unclear,
  broken,  // It had a time, and now is wrong, fails or is unsupported.
  mended,  // It had no time, and now has one.
};

std::string to_string(Change change);

struct Ratio {
  Change change = Change::unclear;
  double value = 0;   // the new time over the old; 0 unless both are there
  double noise = 0;   // how far towards 1 the true ratio may lie, as a share
  std::string cause;  // why it is broken, or what other than the code could explain it
};

// Sources of uncertainty in two stored times, beyond what their samples show.
struct NoiseSources {
  bool on_wall_clock = false;   // Wall-clock times depend on the machine's other load.
  std::size_t comparisons = 1;  // Among many comparisons, some are outliers by chance.
  double scatter = 0;           // of the other ratios on that clock; see scatter_of()
};

// Compares two times from separate runs.
Ratio compare_times(const Reading& before, const Reading& after, const NoiseSources& noise_sources);

// Compares two builds that were timed alternately. `ratios` has new time / old time for each round,
// and the readings report any throttling.
Ratio compare_rounds(const std::vector<double>& ratios, const Reading& before, const Reading& after,
                     std::size_t comparisons);

// Estimates the noise between two runs from the scatter of their ratios, since most cases have not
// changed. Returns a relative uncertainty, or 0 if there are too few ratios.
double scatter_of(const std::vector<double>& ratios);

}  // namespace triptych
