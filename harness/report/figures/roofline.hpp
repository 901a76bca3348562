// Roofline plots: kernels' rates against their devices' ceilings.
#pragma once

#include <vector>

#include "harness/report/analysis/shares.hpp"
#include "harness/report/figures/drawing.hpp"

namespace triptych {

// Plots the kernels of one stage, with a panel for arithmetic and for each kind of fetch that any
// of them does.
Drawing draw_roofline(const std::vector<KernelShare>& kernels, const std::string& algorithm,
                      const std::string& stage);

}  // namespace triptych
