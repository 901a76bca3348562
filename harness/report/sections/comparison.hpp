// What `compare` prints.
#pragma once

#include "harness/report/analysis/comparison.hpp"
#include "harness/report/document.hpp"

namespace triptych {

// Each row is a fact, with its old and its new value.
Block describe_differences(const std::vector<Cells>& differences);
Document describe_comparison(const Comparison& comparison);

}  // namespace triptych
