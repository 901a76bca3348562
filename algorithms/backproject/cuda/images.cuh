// Detector images in a layered texture, as kernels write and sample them.
//
// Mirrored images serve a scan that is symmetric about z = 0, where a voxel and its mirror image
// sample the same column in mirrored rows. A texel holds both rows, and only the lower rows exist.
#pragma once

#include <cuda_fp16.h>

#include <type_traits>

#include "algorithms/backproject/backproject.hpp"
#include "algorithms/ct/cuda/mirrored.cuh"
#include "backends/cuda/texture.hpp"

namespace triptych::backproject {

struct Float32 {
  static constexpr int kBits = 32;

  static __device__ float unit() { return 1; }
  static __device__ float encode(float value) { return value; }
  static __device__ float2 encode(float own, float mirror) { return {own, mirror}; }
};

// Values are stored in a unit that puts the largest possible one near the top of float16's range.
struct Float16 {
  static constexpr int kBits = 16;

  const float* peak;
  float gain;  // No value exceeds the peak by more than this factor.

  [[nodiscard]] __device__ float unit() const { return *peak * gain / 32768; }
  [[nodiscard]] __device__ unsigned short encode(float value) const {
    return __half_as_ushort(__float2half_rn(value == 0 ? 0 : value / unit()));
  }
  [[nodiscard]] __device__ ushort2 encode(float own, float mirror) const {
    return {encode(own), encode(mirror)};
  }
};

template <class Format, bool kMirror>
struct Images {
  static constexpr bool kMirrored = kMirror;
  static constexpr Sharing kSharing = kMirrored ? Sharing::mirrored : Sharing::none;
  using Value = std::conditional_t<kMirrored, ct::Mirrored, float>;

  static cuda::Texture allocate(cuda::Device& device, const Extent& detector, std::int64_t count) {
    return {device,
            cuda::Texture::Shape::layers,
            {detector.x, kMirrored ? mirrored_rows(detector.y) : detector.y, count},
            {.channels = kMirrored ? 2 : 1, .bits = Format::kBits},
            "a batch of images"};
  }

  Images(const cuda::Texture& layers, Format stored_as)
      : texture(layers.texture()),
        surface(layers.surface()),
        stored_rows(static_cast<int>(layers.extent().y)),
        format(stored_as) {}

  // `mirror` is the value in the mirrored row.
  __device__ void store(int column, int row, int layer, float own, float mirror = 0) const {
    if (row >= stored_rows) return;
    const auto texel = encode(own, mirror);
    surf2DLayeredwrite(texel, surface, column * sizeof(texel), row, layer);
  }

  // In the format's unit.
  [[nodiscard]] __device__ Value sample(const Tap& tap, int layer) const {
    if constexpr (kMirrored) {
      const auto both = tex2DLayered<float2>(texture, tap.u, tap.v, layer);
      return {both.x, both.y};
    } else {
      return tex2DLayered<float>(texture, tap.u, tap.v, layer);
    }
  }

  [[nodiscard]] __device__ auto encode(float own, [[maybe_unused]] float mirror) const {
    if constexpr (kMirrored) {
      return format.encode(own, mirror);
    } else {
      return format.encode(own);
    }
  }

  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  int stored_rows;
  Format format;
};

using PlainImages = Images<Float32, false>;

}  // namespace triptych::backproject
