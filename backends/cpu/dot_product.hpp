// A dot product in float64 on the widest vectors that the processor has.
#pragma once

#include <span>

namespace triptych::cpu {

// Both have the same length.
double dot_product(std::span<const double> one, std::span<const double> other);

}  // namespace triptych::cpu
