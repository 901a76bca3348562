// Which samples of a slice were acquired, as found from the data: the others are 0 in every coil.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "algorithms/grappa/plan.hpp"
#include "backends/array_view.hpp"
#include "backends/extent.hpp"

namespace triptych::grappa {

inline constexpr int kMaxAcceleration = 16;

// The undersampled axis.
enum class Axis : std::uint8_t { y, x };

struct Mask {
  Extent size;
  std::vector<std::uint8_t> acquired;  // [ky][kx]

  bool operator==(const Mask&) const = default;
};

// For k-space [coil][ky][kx][re, im]. `size.z` is the number of coils.
Mask mask_of(ArrayView<const float> kspace, const Extent& size);
Mask mask_on_device(const float* kspace, const Extent& size);

struct Block {
  Range lines;
  Range points;
};

struct Sampling {
  Axis axis = Axis::y;
  int acceleration = 1;          // 1 if there is nothing to fill; of uneven lines, the rounded mean
  int offset = 0;                // the remainder of the lattice's lines, divided by that
  std::vector<Range> kept;       // for each line, the points that are not to be filled
  Block block;                   // the most neighbouring lines, and the points that they all have
  bool is_even = true;           // whether the lines outside the block are those of a lattice
  std::vector<int> whole_lines;  // the acquired ones, but for the short ones of a calibration box
  Range readout;                 // from the first point that any line has to the last

  // The widest distance between lines that a kernel may bridge; at least the acceleration.
  [[nodiscard]] int widest_distance() const;
};

// Both throw `bad_input`, with the cause.
Sampling find_sampling(const Mask& mask);
Block find_block(const Mask& mask, Axis axis);

}  // namespace triptych::grappa
