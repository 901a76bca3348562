// The ray casters under CUDA: which storage each variant uses for a problem.
#include "algorithms/raycast/cuda/atlas.cuh"
#include "algorithms/raycast/cuda/half_pairs.cuh"
#include "algorithms/raycast/cuda/mirrored_planes.cuh"
#include "algorithms/raycast/cuda/opposed_planes.cuh"
#include "algorithms/raycast/cuda/projectors.cuh"
#include "algorithms/raycast/cuda/slice_pairs.cuh"
#include "algorithms/raycast/cuda/volume_texture.cuh"
#include "algorithms/raycast/problem/check.hpp"

namespace triptych::raycast {
namespace {

template <class Packing>
bool can_oppose(const cuda::Device& device, const Options& options) {
  return suits_opposed_planes(options) &&
         Repacked<Packing>::fits(device, options, std::ssize(options.scan.views));
}

std::unique_ptr<Projector> make_tuned(cuda::Device& device, const Options& options,
                                      const Settings& knobs) {
  if (suits_mirrored_planes(options) && Repacked<MirroredPlanes>::fits(device, options)) {
    return construct<BatchProjector<Repacked<MirroredPlanes>>>(device, options, knobs);
  }
  if (can_oppose<OpposedPlanes>(device, options)) {
    return construct<OpposedProjector<Repacked<OpposedPlanes>>>(device, options, knobs);
  }
  if (Repacked<SlicePairs>::fits(device, options)) {
    return construct<BatchProjector<Repacked<SlicePairs>>>(device, options, knobs);
  }
  return construct<BatchProjector<VolumeTexture>>(device, options, knobs);
}

std::unique_ptr<Projector> make_half(cuda::Device& device, const Options& options,
                                     const Settings& knobs) {
  if (is_mirror_symmetric(options) && can_oppose<MirroredOpposedPlanes>(device, options)) {
    return construct<OpposedProjector<Repacked<MirroredOpposedPlanes>>>(device, options, knobs);
  }
  if (is_mirror_symmetric(options)) {
    return construct<BatchProjector<Repacked<MirroredHalfPairs>>>(device, options, knobs);
  }
  if (can_oppose<OpposedHalfPlanes>(device, options)) {
    return construct<OpposedProjector<Repacked<OpposedHalfPlanes>>>(device, options, knobs);
  }
  return construct<BatchProjector<Repacked<HalfPairs>>>(device, options, knobs);
}

}  // namespace

Variants<Projector> Projector::cuda_variants() {
  const std::vector<Knob> knobs{block_knob("16x16")};
  // Deep enough that a Packing whose layers run along x still reads whole memory sectors.
  const std::vector<Knob> repacking{block_knob("16x16"), block_knob("16x2x8", "repack")};
  return {
      make_variant<BatchProjector<Atlas>>({"atlas",
                                           "The CUDA 1.1 design: slices tiled into a 2D texture",
                                           knobs, kTextureTolerance}),
      make_variant<BatchProjector<VolumeTexture>>(
          {"plain", "The CUDA 2.0 design: one fetch of a 3D texture per sample", knobs,
           kTextureTolerance}),
      make_variant({"tuned", "One bilinear fetch of two floats per sample, or per two in slices",
                    repacking, kTextureTolerance},
                   make_tuned),
      make_variant(
          {"half", "float16 texels, which on a symmetric scan serve two or four rays at once",
           repacking, kHalfTolerance},
          make_half),
  };
}

}  // namespace triptych::raycast
