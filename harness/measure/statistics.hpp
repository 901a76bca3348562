// What is reported of repeated timings.
#pragma once

#include <vector>

namespace triptych {

struct Timing {
  double median_ms = 0;
  double spread_ms = 0;  // from the first quartile to the third
  int samples = 0;
};

// Of at least one sample.
Timing summarize(std::vector<double> samples_ms);

// Whether more samples would hardly move the median: its standard error is under 1 %, from ten
// samples, or from three that took a quarter of a second.
bool is_steady(const std::vector<double>& samples_ms);

}  // namespace triptych
