// Detector images in a layered texture, as kernels write and sample them.
//
// Mirrored images serve a scan that is symmetric about z = 0, where a voxel and its mirror image
// sample the same column in mirrored rows. A texel holds both rows, and only the lower rows exist.
#pragma once

#include <cuda_fp16.h>

#include <type_traits>

#include "algorithms/backproject/passes.hpp"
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

// What kernels need of the texture.
template <class Format>
struct Layers {
  Layers(const cuda::Texture& layers, Format stored_as)
      : texture(layers.texture()),
        surface(layers.surface()),
        stored_rows(static_cast<int>(layers.extent().y)),
        format(stored_as) {}

  template <class Texel>
  __device__ void write(int column, int row, int layer, Texel texel) const {
    if (row < stored_rows) surf2DLayeredwrite(texel, surface, column * sizeof(texel), row, layer);
  }

  template <class Texel>
  [[nodiscard]] __device__ Texel read(const Tap& tap, int layer) const {
    return tex2DLayered<Texel>(texture, tap.u, tap.v, layer);
  }

  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  int stored_rows;
  Format format;
};

template <class Format, bool kMirror>
struct Images : Layers<Format> {
  using Layers<Format>::Layers;

  static constexpr bool kMirrored = kMirror;
  static constexpr Sharing kSharing = kMirrored ? Sharing::mirrored : Sharing::none;
  using Value = std::conditional_t<kMirrored, ct::Mirrored, float>;

  static cuda::Texture allocate(cuda::Device& device, const Extent& detector, std::int64_t count) {
    const Extent extent{detector.x, kMirrored ? mirrored_rows(detector.y) : detector.y, count};
    cuda::TexelFormat texel;  // CUDA 12.0 cannot compile its designated initializer in a template.
    texel.channels = kMirrored ? 2 : 1;
    texel.bits = Format::kBits;
    return {device, cuda::Texture::Shape::layers, extent, texel, "a batch of images"};
  }

  // `mirror` is the value in the mirrored row.
  __device__ void store(int column, int row, int layer, float own,
                        [[maybe_unused]] float mirror = 0) const {
    if constexpr (kMirrored) {
      this->write(column, row, layer, this->format.encode(own, mirror));
    } else {
      this->write(column, row, layer, this->format.encode(own));
    }
  }

  // In the format's unit.
  [[nodiscard]] __device__ Value sample(const Tap& tap, int layer) const {
    if constexpr (kMirrored) {
      const auto both = this->template read<float2>(tap, layer);
      return {both.x, both.y};
    } else {
      return this->template read<float>(tap, layer);
    }
  }
};

using PlainImages = Images<Float32, false>;

}  // namespace triptych::backproject
