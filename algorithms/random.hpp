// Random numbers that depend on a seed and a position alone, and so are the same on every machine
// and for any number of threads.
#pragma once

#include <cstdint>

#include "backends/array.hpp"

namespace triptych {

// The SplitMix64 generator's output at `position`.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t position) {
  std::uint64_t bits = seed + (position + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// In [0, 1).
constexpr double random_fraction(std::uint64_t seed, std::uint64_t position) {
  return static_cast<double>(random_bits(seed, position) >> 11) * 0x1p-53;
}

// In [0, count).
constexpr std::int64_t random_index(std::uint64_t seed, std::uint64_t position,
                                    std::int64_t count) {
  return static_cast<std::int64_t>(random_bits(seed, position) % count);
}

// Standard normal. It uses the positions 2 · position and 2 · position + 1.
double random_normal(std::uint64_t seed, std::uint64_t position);

// Uniform values from 0 to 1.
Array random_array(const Layout& layout, std::uint64_t seed);

}  // namespace triptych
