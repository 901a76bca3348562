// A rough alignment, for images that lie further apart than the Morphon reaches.
#pragma once

#include <optional>

#include "algorithms/morphon/options.hpp"
#include "algorithms/morphon/problem/pair.hpp"

namespace triptych::morphon {

// Maps a point of the fixed image to the matching point of the moving one. It is in millimetres
// along the fixed image's axes, and about its centre.
struct Similarity {
  Vec3d turn;  // a rotation vector: the axis times the angle in radians
  Vec3d shift;
  double zoom = 1;

  // The same transform in the fixed image's pixel coordinates.
  [[nodiscard]] GridMap in_pixels(const Options& options) const;
};

// Returns nullopt if the images are already within the Morphon's reach and hardly turned, or if no
// pose makes them match.
std::optional<Similarity> find_pose(const Pair& pair, const Options& options);

}  // namespace triptych::morphon
