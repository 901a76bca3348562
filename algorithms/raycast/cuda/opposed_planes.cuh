// Mirrored planes in float16, which leaves a texel room for the two voxels rotated by 180° about
// the z axis. Those are what the opposite view's rays sample, so one fetch serves four rays.
#pragma once

#include "algorithms/raycast/cuda/half_pairs.cuh"
#include "algorithms/raycast/cuda/mirrored_planes.cuh"

namespace triptych::raycast {

struct OpposedSampler : PlaneSampler {
  using Value = Opposed;

  const float* peak;

  __device__ March<float> adapt(March<float> march) const {
    march.stride_mm *= *peak;
    return PlaneSampler::adapt(march);
  }

  __device__ Opposed operator()(Vec3f point) const {
    const auto all = tex2DLayered<float4>(texture, point.y, point.z, static_cast<int>(point.x));
    return {{all.x, all.y}, {all.z, all.w}};
  }
};

struct OpposedPlanes {
  static constexpr const char* kNote = "mirrored and opposed float16 planes";
  static constexpr Cost kCost{.flops = 2.5, .bilinear_fetches = 0.25, .repack_bytes = 12};
  static constexpr cuda::TexelFormat kFormat{.channels = 4, .bits = 16};
  static constexpr bool kNeedsPeak = true;

  static Extent extent(const Extent& size) { return mirrored_planes_extent(size); }

  static __device__ ushort4 texel(const LinearVolume& volume, int across, int z, int layer) {
    const auto [x, y] = MirroredPlanes::line_of(volume, across, layer);
    const int far_x = max(volume.size.x - 1 - x, 0);
    const int far_y = max(volume.size.y - 1 - y, 0);
    return {to_half_bits(volume, volume.at(x, y, z)),
            to_half_bits(volume, volume.mirror_of(x, y, z)),
            to_half_bits(volume, volume.at(far_x, far_y, z)),
            to_half_bits(volume, volume.mirror_of(far_x, far_y, z))};
  }

  static OpposedSampler sampler(cudaTextureObject_t texture, const LinearVolume& volume) {
    return {MirroredPlanes::sampler(texture, volume), volume.peak};
  }
};

}  // namespace triptych::raycast
