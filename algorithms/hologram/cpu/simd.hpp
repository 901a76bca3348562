// The vector kernels, in the best instruction set that this processor has.
#pragma once

#include <array>
#include <cstdint>

#include "algorithms/hologram/light.hpp"

namespace triptych::hologram {

inline constexpr int kTileRows = 4;
inline constexpr int kTileColumns = 16;

// Consecutive elements of a matrix row, with real and imaginary parts in separate arrays.
struct alignas(64) Strip {
  std::array<float, kTileColumns> re;
  std::array<float, kTileColumns> im;

  [[nodiscard]] Phasor at(int column) const { return {re[column], im[column]}; }
};

using Tile = std::array<Strip, kTileRows>;

// The product of kTileRows rows of `depth` elements each, and `depth` strips.
void multiply(const Phasor* rows, const Strip* strips, std::int64_t depth, Tile& product);
// Replaces each element by its direction().
void to_directions(Tile& tile);
// Stores turns_of() each element in its real part.
void to_turns(Tile& tile);

}  // namespace triptych::hologram
