// A study's figure as curves: along one of its axes, or against an error.
#pragma once

#include "harness/report/figures/figure.hpp"

namespace triptych {

void add_curves(const Figure& figure, Sheet& sheet);

}  // namespace triptych
