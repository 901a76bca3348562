// The median, for estimates that must be robust to outliers.
#pragma once

#include <algorithm>
#include <vector>

namespace triptych {

// For an even count, the greater of the two middle values. 0 if there are no values.
inline double upper_median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace triptych
