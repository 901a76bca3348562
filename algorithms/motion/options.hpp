// What a motion filter is to do.
#pragma once

#include <array>
#include <cstdint>

#include "backends/extent.hpp"

namespace triptych::motion {

inline constexpr int kBands = 3;
// Each band's share of the standard deviation of white noise, finest band first.
inline constexpr std::array<double, kBands> kNoiseShares{0.94, 0.23, 0.10};

enum class Arithmetic : std::uint8_t { integer, floating };

struct Options {
  Extent size;       // of a frame
  double noise = 0;  // standard deviation, in the frames' units; 0 bypasses both filters
  Arithmetic arithmetic = Arithmetic::floating;

  [[nodiscard]] bool is_integer() const { return arithmetic == Arithmetic::integer; }

  // Level 0 is the finest.
  [[nodiscard]] Extent size_at(int level) const {
    return {ceil_div(size.x, 1 << level), ceil_div(size.y, 1 << level)};
  }
};

}  // namespace triptych::motion
