// For files that store an array with its axes in another order.
#pragma once

#include <cstdint>
#include <vector>

namespace triptych {

// Calls `visit(index, stored)` for each element, from many threads, with its index in the array and
// in the file. `ranks` orders the axes in the file: the lowest rank varies fastest.
template <class Visit>
void for_each_stored(const std::vector<std::int64_t>& shape, const std::vector<int>& ranks,
                     const Visit& visit) {
  std::vector<std::int64_t> strides(shape.size(), 1);
  std::int64_t count = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    count *= shape[axis];
    for (std::size_t other = 0; other < shape.size(); ++other) {
      if (ranks[other] < ranks[axis]) strides[axis] *= shape[other];
    }
  }
#pragma omp parallel for
  for (std::int64_t index = 0; index < count; ++index) {
    std::int64_t stored = 0;
    std::int64_t rest = index;
    for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis])
      stored += rest % shape[axis] * strides[axis];
    visit(index, stored);
  }
}

}  // namespace triptych
