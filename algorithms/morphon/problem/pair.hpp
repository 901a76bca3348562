// A user's two images as the registrar takes them: on the fixed one's grid, and with no holes.
#pragma once

#include <memory>
#include <vector>

#include "algorithms/morphon/problem/grids.hpp"
#include "algorithms/morphon/problem/masks.hpp"

namespace triptych::morphon {

struct Pair {
  // Each is the file's own array if it needed no change.
  std::shared_ptr<const Array> fixed;
  std::shared_ptr<const Array> moving;
  std::vector<float> masks;  // the fixed image's and then the moving one's, or none

  [[nodiscard]] std::span<const float> fixed_mask() const {
    return std::span(masks).first(masks.size() / 2);
  }
  [[nodiscard]] std::span<const float> moving_mask() const {
    return std::span(masks).last(masks.size() / 2);
  }
};

// Throws `bad_input` if the images hardly overlap. Adds to `findings`. The moving image is
// resampled through `posed`, which equals `to_moving` unless there is a rough alignment first.
Pair prepare_pair(const Inputs& files, const Extent& size, const GridMap& to_moving,
                  const GridMap& posed, Surround surround, std::vector<std::string>& findings);

}  // namespace triptych::morphon
