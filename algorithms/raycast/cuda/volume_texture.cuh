// CUDA 2.0 brought 3D textures: a sample is one fetch, which the texture unit filters on all three
// axes in the time of two bilinear ones.
#pragma once

#include "algorithms/raycast/cuda/caster.cuh"
#include "backends/cuda/texture.hpp"

namespace triptych::raycast {

struct VolumeSampler : BasicSampler {
  cudaTextureObject_t texture;

  __device__ float operator()(Vec3f point) const {
    return tex3D<float>(texture, point.x, point.y, point.z);
  }
};

class VolumeTexture {
 public:
  static constexpr const char* kNote = "3D texture";
  static constexpr Cost kCost{.flops = 7, .trilinear_fetches = 1};

  VolumeTexture(cuda::Device& device, const Options& options, const Settings& /*knobs*/)
      : size_(options.grid.size),
        texture_(device, cuda::Texture::Shape::volume, size_, {}, "the volume") {}

  void load(ArrayView<const float> volume, StageClock& clock) {
    clock.upload([&] { copy_from(volume); });
  }
  void copy_from(ArrayView<const float> volume) { texture_.upload(volume, size_); }

  [[nodiscard]] VolumeSampler sampler() const { return {{}, texture_.texture()}; }

 private:
  Extent size_;
  cuda::Texture texture_;
};

}  // namespace triptych::raycast
