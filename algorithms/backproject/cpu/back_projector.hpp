// Back-projection under OpenMP. Threads share out tiles of lines, and add a pass's views to one
// tile while that is in cache.
#pragma once

#include <span>

#include "algorithms/backproject/cpu/line_volume.hpp"
#include "algorithms/backproject/passes.hpp"
#include "algorithms/common/knob.hpp"

namespace triptych::backproject {

// Owns the volume, and a buffer for the images to back-project.
class CpuBackProjector {
 public:
  static std::vector<Knob> knobs() {
    Knob tile = tile_knob("16x16");
    // A tile stays in the cache for the views of a pass.
    tile.least_counts.set("projections", std::to_string(kViewsPerPass));
    return {tile, threads_knob()};
  }

  // If the images do not fit, the error calls them `images_name`.
  CpuBackProjector(Device& device, const Setup& setup, std::int64_t images, const Settings& knobs,
                   const std::string& images_name = "a batch of images");

  [[nodiscard]] LineVolume& volume() { return volume_; }
  // [column][row], so that a line along z reads pixels that lie together.
  [[nodiscard]] std::span<float> image(std::int64_t index);

  // Back-projects the first views.size() images.
  void add(std::span<const ViewMatrix> views, Clamp clamp);

 private:
  struct Tile;

  void add_view(const ViewMatrix& view, const float* pixels, const Tile& tile,
                std::span<float> scratch);
  void raise(float lowest, const Tile& tile);

  const Device& device_;
  Setup setup_;
  Extent tile_;
  int threads_;
  LineVolume volume_;
  cpu::Buffer images_;
};

}  // namespace triptych::backproject
