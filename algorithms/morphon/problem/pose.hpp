// A rough alignment, for images that lie further apart than the Morphon reaches.
#pragma once

#include <optional>

#include "algorithms/morphon/options.hpp"
#include "algorithms/morphon/problem/pair.hpp"

namespace triptych::morphon {

// Where the moving image shows what the fixed one does. It is in millimetres along the fixed
// image's axes, and about its centre.
struct Similarity {
  Vec3d turn;  // along its axis, and as long as its angle in radians
  Vec3d shift;
  double zoom = 1;

  // From a place among the fixed image's pixels to another.
  [[nodiscard]] GridMap in_pixels(const Options& options) const;
};

// There is none if the images are within reach as they lie, or if no pose makes them match.
std::optional<Similarity> find_pose(const Pair& pair, const Options& options);

// Turns a field towards the posed image into one towards the image as it lay.
void add_pose(const Similarity& pose, const Options& options, std::span<float> field);

}  // namespace triptych::morphon
