// The check of a user's problem, which compares every value of every result.
#pragma once

#include "algorithms/common/problem.hpp"

namespace triptych {

struct RightValues {
  std::vector<double> values;
  ElementType type = ElementType::float32;
};

// The error is a result's largest difference over its largest right value. Whole numbers must be
// exact. `right` is by the output's name.
std::unique_ptr<Check> make_full_check(std::map<std::string, RightValues> right, double tolerance);

}  // namespace triptych
