// A study's figures, as curves or bars.
#pragma once

#include "harness/report/figures/drawing.hpp"
#include "harness/report/figures/figure.hpp"

namespace triptych {

// The drawing has no script if the figure has no curves.
Drawing to_drawing(const Figure& figure);

}  // namespace triptych
