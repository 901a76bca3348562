// The correlation of two thumbnails at every shift of whole cells.
#pragma once

#include <vector>

#include "algorithms/morphon/problem/correlation.hpp"
#include "algorithms/morphon/problem/portable/thumbnail.hpp"

namespace triptych::morphon {

// Correlates fixed(x) with other(x + shift), where a pair of cells has the product of their
// weights. `shifts` has odd sides, with no shift at its centre, and the result is in its order.
std::vector<Correlation> correlate_at_shifts(const Image<Cell>& fixed, const Image<Cell>& other,
                                             const Extent& shifts);

}  // namespace triptych::morphon
