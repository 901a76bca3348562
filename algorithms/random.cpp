#include "algorithms/random.hpp"

namespace triptych {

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
