// Slice pairs in float16. Four of those fit the fetch that carried two floats, so where the scan
// is symmetric about z = 0, a texel also holds its mirror image and serves two rays.
//
// Values are divided by the volume's peak, so that any range fits float16.
#pragma once

#include <cuda_fp16.h>

#include "algorithms/raycast/cuda/slice_pairs.cuh"

namespace triptych::raycast {

inline __device__ unsigned short to_half_bits(const LinearVolume& volume, float value) {
  return __half_as_ushort(__float2half_rn(value == 0 ? 0 : value / *volume.peak));
}

struct HalfSampler : PairSampler {
  const float* peak;

  __device__ March<float> adapt(March<float> march) const {
    march.stride_mm *= *peak;
    return march;
  }
};

struct MirroredHalfSampler : HalfSampler {
  using Value = Mirrored;

  __device__ Mirrored operator()(Vec3f point) const {
    const BetweenSlices z(point.z, last_layer);
    const auto pairs = tex2DLayered<float4>(texture, point.x, point.y, z.below);
    return {z.blend(pairs.x, pairs.y), z.blend(pairs.z, pairs.w)};
  }
};

struct HalfPairs {
  static constexpr const char* kNote = "float16 slice pairs";
  static constexpr Cost kCost{.flops = 12, .bilinear_fetches = 1, .repack_bytes = 8};
  static constexpr cuda::TexelFormat kFormat{.channels = 2, .bits = 16};
  static constexpr bool kNeedsPeak = true;

  static Extent extent(const Extent& size) { return size; }

  static __device__ ushort2 texel(const LinearVolume& volume, int x, int y, int z) {
    return {to_half_bits(volume, volume.at(x, y, z)), to_half_bits(volume, volume.at(x, y, z + 1))};
  }

  static HalfSampler sampler(cudaTextureObject_t texture, const LinearVolume& volume) {
    return {SlicePairs::sampler(texture, volume), volume.peak};
  }
};

struct MirroredHalfPairs {
  static constexpr const char* kNote = "mirrored float16 slice pairs";
  static constexpr Cost kCost{.flops = 8, .bilinear_fetches = 0.5, .repack_bytes = 8};
  static constexpr cuda::TexelFormat kFormat{.channels = 4, .bits = 16};
  static constexpr bool kNeedsPeak = true;

  static Extent extent(const Extent& size) { return {size.x, size.y, lower_half_depth(size)}; }

  static __device__ ushort4 texel(const LinearVolume& volume, int x, int y, int z) {
    const ushort2 own = HalfPairs::texel(volume, x, y, z);
    return {own.x, own.y, to_half_bits(volume, volume.mirror_of(x, y, z)),
            to_half_bits(volume, volume.mirror_of(x, y, z + 1))};
  }

  static MirroredHalfSampler sampler(cudaTextureObject_t texture, const LinearVolume& volume) {
    return {HalfPairs::sampler(texture, volume)};
  }
};

}  // namespace triptych::raycast
