// A bilinear fetch of two floats takes hardly longer than one of a single float, and half as long
// as a trilinear fetch. So each texel holds a voxel and the one above it, and the kernel blends
// along z. This works for any geometry.
#pragma once

#include "algorithms/raycast/cuda/repacked.cuh"

namespace triptych::raycast {

// Where a point lies between two slices.
struct BetweenSlices {
  int below;
  float weight;  // of the slice above

  __device__ BetweenSlices(float z, float last_layer) {
    const float clamped = fminf(fmaxf(z - 0.5F, 0.0F), last_layer);
    below = __float2int_rd(clamped);
    weight = clamped - floorf(clamped);
  }

  __device__ float blend(float low, float high) const { return low + weight * (high - low); }
};

struct PairSampler : BasicSampler {
  cudaTextureObject_t texture;
  float last_layer;

  __device__ float operator()(Vec3f point) const {
    const BetweenSlices z(point.z, last_layer);
    const auto pair = tex2DLayered<float2>(texture, point.x, point.y, z.below);
    return z.blend(pair.x, pair.y);
  }
};

struct SlicePairs {
  static constexpr const char* kNote = "slice pairs";
  static constexpr Cost kCost{.flops = 12, .bilinear_fetches = 1, .repack_bytes = 12};
  static constexpr cuda::TexelFormat kFormat{.channels = 2, .bits = 32};
  static constexpr bool kNeedsPeak = false;

  static Extent extent(const Extent& size) { return size; }

  static __device__ float2 texel(const LinearVolume& volume, int x, int y, int z) {
    return {volume.at(x, y, z), volume.at(x, y, z + 1)};
  }

  static PairSampler sampler(cudaTextureObject_t texture, const LinearVolume& volume) {
    return {{}, texture, static_cast<float>(volume.size.z - 1)};
  }
};

}  // namespace triptych::raycast
