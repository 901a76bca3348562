#include "algorithms/random.hpp"

#include <cmath>
#include <numbers>

namespace triptych {

// By Box and Muller's method.
double random_normal(std::uint64_t seed, std::uint64_t position) {
  const double radius = std::sqrt(-2 * std::log(1 - random_fraction(seed, 2 * position)));
  return radius * std::cos(2 * std::numbers::pi * random_fraction(seed, 2 * position + 1));
}

Array random_array(const Layout& layout, std::uint64_t seed) {
  Array array(layout);
  const std::span<float> values = array.values();
#pragma omp parallel for
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    values[i] = static_cast<float>(random_fraction(seed, i));
  }
  return array;
}

}  // namespace triptych
