// Planes whose texels also hold the voxel rotated by 180° about the z axis. That is what the
// opposite view's rays sample, whatever the detector's offsets, so one fetch serves two rays. In
// float16 there is room for both voxels' mirror images too, and one fetch serves four.
#pragma once

#include "algorithms/raycast/cuda/half_pairs.cuh"
#include "algorithms/raycast/cuda/mirrored_planes.cuh"

namespace triptych::raycast {

struct OpposedSampler : PlaneSampler {
  using Value = Opposed<float>;

  __device__ Value operator()(Vec3f point) const {
    const auto [near, far] = PlaneSampler::operator()(point);
    return {near, far};
  }
};

struct OpposedPlanes {
  static constexpr const char* kNote = "opposed planes";
  static constexpr Cost kCost{.flops = 4, .bilinear_fetches = 0.5, .repack_bytes = 20};
  static constexpr cuda::TexelFormat kFormat{.channels = 2, .bits = 32};
  static constexpr bool kNeedsPeak = false;

  static Extent extent(const Extent& size) { return planes_extent(size); }
  static __device__ int2 far_line_of(const LinearVolume& volume, int x, int y) {
    return {max(volume.size.x - 1 - x, 0), max(volume.size.y - 1 - y, 0)};
  }
  static __device__ float2 texel(const LinearVolume& volume, int across, int z, int layer) {
    const auto [x, y] = MirroredPlanes::line_of(volume, across, layer);
    const auto [far_x, far_y] = far_line_of(volume, x, y);
    return {volume.at(x, y, z), volume.at(far_x, far_y, z)};
  }
  static OpposedSampler sampler(cudaTextureObject_t texture, const LinearVolume& volume) {
    return {MirroredPlanes::sampler(texture, volume)};
  }
};

struct OpposedHalfSampler : OpposedSampler {
  const float* peak;

  __device__ March<float> adapt(March<float> march) const {
    march.stride_mm *= *peak;
    return PlaneSampler::adapt(march);
  }
};

struct OpposedHalfPlanes : OpposedPlanes {
  static constexpr const char* kNote = "opposed float16 planes";
  static constexpr Cost kCost{.flops = 4, .bilinear_fetches = 0.5, .repack_bytes = 12};
  static constexpr cuda::TexelFormat kFormat{.channels = 2, .bits = 16};
  static constexpr bool kNeedsPeak = true;

  static __device__ ushort2 texel(const LinearVolume& volume, int across, int z, int layer) {
    const auto [near, far] = OpposedPlanes::texel(volume, across, z, layer);
    return {to_half_bits(volume, near), to_half_bits(volume, far)};
  }
  static OpposedHalfSampler sampler(cudaTextureObject_t texture, const LinearVolume& volume) {
    return {OpposedPlanes::sampler(texture, volume), volume.peak};
  }
};

struct MirroredOpposedSampler : OpposedHalfSampler {
  using Value = Opposed<Mirrored>;

  __device__ Value operator()(Vec3f point) const {
    const auto all = tex2DLayered<float4>(texture, point.y, point.z, static_cast<int>(point.x));
    return {{all.x, all.y}, {all.z, all.w}};
  }
};

struct MirroredOpposedPlanes {
  static constexpr const char* kNote = "mirrored and opposed float16 planes";
  static constexpr Cost kCost{.flops = 2.5, .bilinear_fetches = 0.25, .repack_bytes = 12};
  static constexpr cuda::TexelFormat kFormat{.channels = 4, .bits = 16};
  static constexpr bool kNeedsPeak = true;

  static Extent extent(const Extent& size) { return mirrored_planes_extent(size); }

  static __device__ ushort4 texel(const LinearVolume& volume, int across, int z, int layer) {
    const auto [x, y] = MirroredPlanes::line_of(volume, across, layer);
    const auto [far_x, far_y] = OpposedPlanes::far_line_of(volume, x, y);
    return {to_half_bits(volume, volume.at(x, y, z)),
            to_half_bits(volume, volume.mirror_of(x, y, z)),
            to_half_bits(volume, volume.at(far_x, far_y, z)),
            to_half_bits(volume, volume.mirror_of(far_x, far_y, z))};
  }

  static MirroredOpposedSampler sampler(cudaTextureObject_t texture, const LinearVolume& volume) {
    return {OpposedHalfPlanes::sampler(texture, volume)};
  }
};

}  // namespace triptych::raycast
