// The middle of some values, for estimates that must not follow outliers.
#pragma once

#include <algorithm>
#include <vector>

namespace triptych {

// Of two in the middle, the greater. Of none, 0.
inline double upper_median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace triptych
