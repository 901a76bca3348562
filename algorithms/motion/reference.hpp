// The filter in float64, word for word as it is defined, and with none of the kernels' code.
#pragma once

#include <span>
#include <vector>

#include "algorithms/motion/options.hpp"

namespace triptych::motion {

class Reference {
 public:
  struct Image {
    Extent size;
    std::vector<double> values;

    // Mirrored past the edges.
    double operator()(std::int64_t x, std::int64_t y) const;
  };

  struct Result {
    Image frame;
    // How far float32 rounding can move each pixel, through a sensitive weight or through a coarse
    // value that rounds the other way.
    Image uncertainty;
  };

  explicit Reference(const Options& options) : options_(options) {}

  Result push(std::span<const float> frame);

 private:
  [[nodiscard]] Image reduce(const Image& fine) const;
  [[nodiscard]] Image expand(const Image& coarse, const Extent& size) const;
  [[nodiscard]] Result rebuild(Image coarsest, double rounding) const;

  Options options_;
  std::vector<Image> states_;
};

}  // namespace triptych::motion
