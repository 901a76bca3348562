// A tuning's best time so far, against the candidates tried.
#pragma once

#include "harness/report/figures/heat_map.hpp"

namespace triptych {

// The map's candidates are in the order tried. Nothing is drawn unless two of them have a time.
Drawing draw_progress(const HeatMap& map, const std::string& title);

}  // namespace triptych
