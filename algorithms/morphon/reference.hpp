// The definition, in float64.
#pragma once

#include "algorithms/morphon/image.hpp"
#include "algorithms/morphon/options.hpp"

namespace triptych::morphon {

struct Outcome {
  Image<Vec3d> field;
  // The smallest distance in pixels from x + d(x) to the image's edge, over all iterations and
  // nonzero d. The certainty jumps to 0 at the edge, so at a tiny distance rounding decides the
  // result.
  double min_edge_distance = 1;
};

Outcome reference_outcome(const Options& options, std::span<const float> fixed,
                          std::span<const float> moving, std::span<const float> masks = {});

}  // namespace triptych::morphon
