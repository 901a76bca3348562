// The kernels, for cpu and cuda. Each reads the frame's source and writes its target, and has a
// shader function of its `kName`.
//
// One with `at` does all its work at a pixel. One with `finish` is handed its source's values
// there, already filtered or blurred, by a variant that knows a fast way to do that.
#pragma once

#include <variant>

#include "algorithms/morphon/kernels/fused.hpp"
#include "algorithms/morphon/kernels/pyramid.hpp"

namespace triptych::morphon::kernels {

using Any = std::variant<Tally, Merge, Standardise, Reduce, Clear, Morph, Filter, WeighTensor,
                         NormaliseTensor, Blur, Compare, Pose, Solve, Scale, Upsample, Accumulate,
                         Divide, Interleave, FilterAndStore, FilterAndPose, BlurAndStore,
                         BlurAndUpdate, BlurAndMorph>;

}  // namespace triptych::morphon::kernels
