// A study's figure as rows of bars.
#pragma once

#include <vector>

#include "harness/report/figures/figure.hpp"
#include "harness/report/figures/row_chart.hpp"

namespace triptych {

// Several charts if one would not fit a page. Where the values span too much for bars, single
// values become dots on a logarithmic axis, and stacks become shares of their sums.
std::vector<RowChart> to_row_charts(const Figure& figure);

}  // namespace triptych
