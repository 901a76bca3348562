// Sampling in slices needs no blend across the planes, if the layers are those planes: first all
// of constant x, then all of constant y. That frees the texel's second float. Where the scan is
// symmetric about z = 0, a ray and its mirror image sample the same (x, y), so texels hold both
// halves of the volume, and one bilinear fetch serves two rays.
#pragma once

#include "algorithms/raycast/cuda/repacked.cuh"

namespace triptych::raycast {

struct PlaneSampler {
  using Value = Mirrored;
  // Every ray of a quad is in the same plane at once, so a square of them shares its texels.
  static constexpr bool kWantsQuads = true;

  cudaTextureObject_t texture;
  float x_planes;

  // To the coordinates (layer, across, z).
  __device__ March<float> adapt(March<float> march) const {
    if (march.axis == 0) return march;
    march.first = {march.first.y + x_planes, march.first.x, march.first.z};
    march.stride = {march.stride.y, march.stride.x, march.stride.z};
    march.last = {march.last.y + x_planes, march.last.x, march.last.z};
    return march;
  }

  __device__ Mirrored operator()(Vec3f point) const {
    const auto both = tex2DLayered<float2>(texture, point.y, point.z, static_cast<int>(point.x));
    return {both.x, both.y};
  }
};

struct MirroredPlanes {
  static constexpr const char* kNote = "mirrored planes";
  static constexpr Cost kCost{.flops = 4, .bilinear_fetches = 0.5, .repack_bytes = 12};
  static constexpr cuda::TexelFormat kFormat{.channels = 2, .bits = 32};
  static constexpr bool kNeedsPeak = false;

  static Extent extent(const Extent& size) { return mirrored_planes_extent(size); }

  // The x and y of a texel's voxels.
  static __device__ int2 line_of(const LinearVolume& volume, int across, int layer) {
    return layer < volume.size.x ? int2{layer, across} : int2{across, layer - volume.size.x};
  }

  static __device__ float2 texel(const LinearVolume& volume, int across, int z, int layer) {
    const auto [x, y] = line_of(volume, across, layer);
    return {volume.at(x, y, z), volume.mirror_of(x, y, z)};
  }

  static PlaneSampler sampler(cudaTextureObject_t texture, const LinearVolume& volume) {
    return {texture, static_cast<float>(volume.size.x)};
  }
};

}  // namespace triptych::raycast
