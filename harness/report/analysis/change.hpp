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
  mended,  // The other way round.
};

std::string to_string(Change change);

struct Ratio {
  Change change = Change::unclear;
  double value = 0;   // the new time over the old; 0 unless both are there
  double noise = 0;   // how far towards 1 the true ratio may lie, as a share
  std::string cause;  // why it is broken, or what other than the code could explain it
};

// What two stored times are uncertain by, beyond what their own samples show.
struct Circumstances {
  bool on_wall_clock = false;   // Such a time depends on all else that the machine does.
  std::size_t comparisons = 1;  // Among many, some lie far out by chance.
  double scatter = 0;           // of the other ratios on that clock; see scatter_of()
};

// Of two times from separate runs.
Ratio weigh_change(const Reading& before, const Reading& after, const Circumstances& circumstances);

// Of two builds that were timed in turn, with the new time over the old from each round. The
// readings tell of any throttling.
Ratio weigh_rounds(const std::vector<double>& ratios, const Reading& before, const Reading& after,
                   std::size_t comparisons);

// Most cases of two runs have not changed, so the way that their ratios scatter shows the noise
// between the runs. This gives it as an uncertainty, or 0 if they are too few.
double scatter_of(const std::vector<double>& ratios);

}  // namespace triptych
