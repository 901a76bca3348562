// A comparison of two runs, for reading.
#pragma once

#include "harness/report/comparison.hpp"
#include "harness/report/document.hpp"

namespace triptych {

// Each of the `differences` is what differs, its old value and its new one.
Document describe_comparison(const Comparison& comparison, const std::vector<Cells>& differences);

}  // namespace triptych
