// Detector images in a layered texture, as kernels write and sample them.
//
// Mirrored images serve a scan that is symmetric about z = 0, where a voxel and its mirror image
// sample the same column in mirrored rows. A texel holds both rows, and only the lower rows exist.
//
// Opposed images serve a scan that has each view's opposite. A voxel hits the same pixel of a view
// as that voxel rotated by 180° about z hits in the opposite view. A texel holds both views.
#pragma once

#include <cuda_fp16.h>

#include <type_traits>

#include "algorithms/backproject/passes.hpp"
#include "algorithms/ct/cuda/symmetries.cuh"
#include "backends/cuda/texture.hpp"

namespace triptych::backproject {

struct Float32 {
  static constexpr int kBits = 32;

  static __device__ float unit() { return 1; }
  static __device__ float encode(float value) { return value; }
  static __device__ float2 encode(float first, float second) { return {first, second}; }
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
  [[nodiscard]] __device__ ushort2 encode(float first, float second) const {
    return {encode(first), encode(second)};
  }
  [[nodiscard]] __device__ ushort4 encode(ct::Mirrored near, ct::Mirrored far) const {
    return {encode(near.own), encode(near.mirror), encode(far.own), encode(far.mirror)};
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

template <class Format, Sharing kShared>
struct Images : Layers<Format> {
  using Layers<Format>::Layers;
  static constexpr Sharing kSharing = kShared;
  using OfView = std::conditional_t<is_mirrored(kSharing), ct::Mirrored, float>;
  using Value = std::conditional_t<is_opposed(kSharing), ct::Opposed<OfView>, OfView>;

  static cuda::Texture allocate(cuda::Device& device, const Extent& detector, std::int64_t count) {
    cuda::TexelFormat texel;  // CUDA 12.0 cannot compile its designated initializer in a template.
    texel.channels = voxels_per_fetch(kSharing);
    texel.bits = Format::kBits;
    return {device, cuda::Texture::Shape::layers, layers_for(detector, count, kSharing), texel,
            "a batch of images"};
  }

  // Takes what it needs of a view's values, `near`, and those of the opposite view.
  __device__ void store(int column, int row, int layer, ct::Mirrored near,
                        [[maybe_unused]] ct::Mirrored far = {}) const {
    if constexpr (kSharing == Sharing::none) {
      this->write(column, row, layer, this->format.encode(near.own));
    } else if constexpr (kSharing == Sharing::mirrored) {
      this->write(column, row, layer, this->format.encode(near.own, near.mirror));
    } else if constexpr (kSharing == Sharing::opposed) {
      this->write(column, row, layer, this->format.encode(near.own, far.own));
    } else {
      this->write(column, row, layer, this->format.encode(near, far));
    }
  }

  // In the format's unit.
  [[nodiscard]] __device__ Value sample(const Tap& tap, int layer) const {
    if constexpr (kSharing == Sharing::none) {
      return this->template read<float>(tap, layer);
    } else if constexpr (kSharing == Sharing::mirrored_and_opposed) {
      const auto all = this->template read<float4>(tap, layer);
      return {{all.x, all.y}, {all.z, all.w}};
    } else {
      const auto both = this->template read<float2>(tap, layer);
      return {both.x, both.y};
    }
  }
};

using PlainImages = Images<Float32, Sharing::none>;

}  // namespace triptych::backproject
