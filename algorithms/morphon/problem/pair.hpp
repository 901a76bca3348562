// A user's two images as the registrar takes them: on the fixed one's grid, and with no holes.
#pragma once

#include <memory>
#include <vector>

#include "algorithms/morphon/problem/grids.hpp"
#include "algorithms/morphon/problem/portable/masks.hpp"

namespace triptych::morphon {

struct Pair {
  // Each is the file's own array if it needed no change.
  std::shared_ptr<const Array> fixed;
  std::shared_ptr<const Array> moving;
  std::shared_ptr<const Array> masks;  // the fixed image's and then the moving one's, or null

  // All three lie where the fixed image's file does.
  [[nodiscard]] Memory memory() const { return fixed->view().memory(); }
  // Empty if there are no masks.
  [[nodiscard]] ArrayView<const float> fixed_mask() const { return mask(0); }
  [[nodiscard]] ArrayView<const float> moving_mask() const { return mask(1); }

 private:
  [[nodiscard]] ArrayView<const float> mask(std::size_t which) const {
    if (masks == nullptr) return {};
    const std::size_t pixels = masks->view().size() / 2;
    return masks->view().subspan(which * pixels, pixels);
  }
};

// Throws `bad_input` if the images hardly overlap. Adds to `findings`. The moving image is
// resampled through `posed`, which equals `to_moving` unless there is a rough alignment first.
Pair prepare_pair(const Inputs& files, const Extent& size, const GridMap& to_moving,
                  const GridMap& posed, Surround surround, std::vector<std::string>& findings);

}  // namespace triptych::morphon
