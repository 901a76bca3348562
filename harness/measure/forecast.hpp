// How long cases will take to measure, judged from each variant's speed on a small problem.
#pragma once

#include <map>
#include <string>

#include "harness/measure/measurer.hpp"

namespace triptych {

class Forecast {
 public:
  explicit Forecast(Measurer& measurer) : measurer_(measurer) {}

  double seconds(const Case& subject, const Effort& effort);

 private:
  double work_per_second(const Case& subject);

  Measurer& measurer_;
  std::map<std::string, double> speeds_;
};

}  // namespace triptych
