// A tuning's candidates, by the first two sides of their knobs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algorithms/common/settings.hpp"
#include "backends/device.hpp"
#include "harness/report/figures/drawing.hpp"

namespace triptych {

struct HeatMap {
  struct Candidate {
    Settings knobs;
    double ms = 0;  // 0 where there is no time
    std::string status;
    bool throttled = false;
  };

  std::string name;
  Caption caption;
  Backend backend = Backend::cpu;
  std::vector<std::string> knobs;
  std::vector<Candidate> candidates;
  std::optional<Settings> winner;
  Settings usual;
};

// If the knobs have more than two dimensions, a cell shows the best time over the others. Nothing
// is drawn unless two candidates have a time.
Drawing to_drawing(const HeatMap& map);

}  // namespace triptych
