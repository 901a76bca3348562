// The kernels, for cpu and cuda. Each reads the frame's source and writes its target, and has a
// shader function named `kName`.
//
// A kernel with `at` does all the work for one pixel. A kernel with `finish` receives that pixel's
// source values already filtered or blurred, so each variant can convolve in its own fast way.
#pragma once

#include <variant>

#include "algorithms/morphon/kernels/fused.hpp"
#include "algorithms/morphon/kernels/pyramid.hpp"

namespace triptych::morphon::kernels {

using enum Method;

using Any = std::variant<
    // The plain ones.
    Tally, Merge, Standardise, Reduce, Clear, Morph, Filter<slides>, Filter<compact>, WeighTensor,
    NormaliseTensor, Blur, Compare, Pose<slides>, Pose<compact>, ApplyMasks, Solve, Scale, Upsample,
    Accumulate, Add, Divide, Interleave,
    // The fused ones.
    FilterAndStore<slides>, FilterAndStore<compact>, FilterAndPose<slides>, FilterAndPose<compact>,
    BlurAndStore, BlurAndUpdate, BlurAndMorph, BlurAndAdd, BlurAndMove>;

template <class Kernel>
concept IsPlainFilter =
    std::is_same_v<Kernel, Filter<slides>> || std::is_same_v<Kernel, Filter<compact>>;

}  // namespace triptych::morphon::kernels
