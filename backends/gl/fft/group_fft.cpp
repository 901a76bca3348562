#include "backends/gl/fft/group_fft.hpp"

#include <fmt/format.h>

#include <numbers>
#include <vector>

namespace triptych::gl {
namespace {

// As many factors of 4 as possible, and then primes.
std::vector<std::int64_t> radices_of(std::int64_t points) {
  std::vector<std::int64_t> radices;
  for (; points % 4 == 0; points /= 4) radices.push_back(4);
  for (std::int64_t prime = 2; points > 1; ++prime) {
    for (; points % prime == 0; points /= prime) radices.push_back(prime);
  }
  return radices;
}

}  // namespace

std::vector<Complex> roots_of_unity(std::int64_t length) {
  const double turn = -2 * std::numbers::pi / static_cast<double>(length);
  std::vector<Complex> roots(length);
  for (std::int64_t k = 0; k < length; ++k)
    roots[k] = std::polar(1.0, turn * static_cast<double>(k));
  return roots;
}

GroupFft::GroupFft(Device& device, std::int64_t length)
    : length_(length), roots_(device, length, "the FFT's roots of unity") {
  roots_.upload(roots_of_unity(length));
}

Defines GroupFft::defines(std::int64_t points) const {
  return {fmt::format("LENGTH {}", length_), fmt::format("POINTS {}", points),
          fmt::format("RADICES {}", fmt::join(radices_of(points), ", "))};
}

}  // namespace triptych::gl
