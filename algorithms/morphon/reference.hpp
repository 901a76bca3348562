// The definition, in float64.
#pragma once

#include "algorithms/morphon/image.hpp"
#include "algorithms/morphon/options.hpp"

namespace triptych::morphon {

struct Outcome {
  Image<Vec3d> field;
  // In pixels, how close x + d(x) ever came to the image's edge once it had moved. A pixel's
  // certainty jumps to 0 there, so that from very close, rounding decides the result.
  double closest_call = 1;
};

Outcome reference_outcome(const Options& options, std::span<const float> fixed,
                          std::span<const float> moving, std::span<const float> masks = {});

}  // namespace triptych::morphon
