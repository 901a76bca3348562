// Kernels under the roofs of their devices.
#pragma once

#include <vector>

#include "harness/report/analysis/shares.hpp"
#include "harness/report/figures/drawing.hpp"

namespace triptych {

// Of those that are of one stage. It has a panel for arithmetic and one for each kind of fetch,
// wherever a kernel does any.
Drawing draw_roofline(const std::vector<KernelShare>& kernels, const std::string& algorithm,
                      const std::string& stage);

}  // namespace triptych
